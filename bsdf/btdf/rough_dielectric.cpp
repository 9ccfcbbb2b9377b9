#include "bsdf/btdf/rough_dielectric.h"

#include "bsdf/btdf/dielectric_formulas.h"

namespace nacre {

BsdfValue RoughDielectric::flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const {
    const auto split = [&](float cosine) { return boundary.split(cosine); };
    return generic::to_scalar(generic::rough_dielectric_flux(*facets_, wo, wi, boundary.eta(), split));
}

std::optional<BsdfSample> RoughDielectric::sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const {
    const auto split = [&](float cosine) { return boundary.split(cosine); };
    const auto [wi, reflects, exists] =
        generic::sample_rough_dielectric(*facets_, wo, u.direction, u.lobe, boundary.eta(), split);
    if (!exists) return std::nullopt;
    return weigh_flux(wo, wi, reflects ? Lobe::glossy_reflection : Lobe::glossy_transmission, boundary);
}

}  // namespace nacre
