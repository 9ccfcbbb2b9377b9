#include "bsdf/btdf/rough_dielectric.h"

namespace nacre {

// From below, both methods negate every direction: the facets look the same from there.

BsdfValue RoughDielectric::flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const {
    if (wo.z < 0) return RoughDielectric::flux(-wo, -wi, boundary);
    const bool reflects = wi.z > 0;
    const Vec3 sum = wo + wi * (reflects ? 1 : boundary.eta());
    const Vec3 h = facing(normalize_or(sum, {0, 0, 1}), {0, 0, 1});
    const auto [visible_density, normal_pdf] = facets_->terms(wo, wi, h);
    if (normal_pdf == 0) return {};

    // How fast h moves as wi does.
    const float jacobian = (reflects ? 1 : sqr(boundary.eta())) * std::abs(dot(wi, h)) / length_squared(sum);
    const auto [reflected, transmitted, chance] = boundary.split(dot(wo, h));
    const float geometry = visible_density * dot(wo, h) * jacobian / (wo.z * std::abs(wi.z));
    return {(reflects ? reflected : transmitted) * geometry, (reflects ? chance : 1 - chance) * normal_pdf * jacobian};
}

std::optional<BsdfSample> RoughDielectric::sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const {
    const float side = std::copysign(1.f, wo.z);
    const Vec3 h = facets_->sample_normal(wo * side, u.direction) * side;
    if (dot(wo, h) <= 0) return std::nullopt;
    if (u.lobe < boundary.split(dot(wo, h)).reflect_chance)
        return weigh_flux(wo, reflect(wo, h), Lobe::glossy_reflection, boundary);
    const auto wi = refract(wo, h, boundary.eta());
    // A low ratio of indices magnifies the rounding in the length of wo.
    return wi ? weigh_flux(wo, normalize(*wi), Lobe::glossy_transmission, boundary) : std::nullopt;
}

}  // namespace nacre
