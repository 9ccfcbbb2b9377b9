#pragma once

#include "bsdf/btdf/btdf.h"
#include "core/sampling/warp.h"

namespace nacre {

/// Lambert's law on the far side of a thin sheet.
class DiffuseBtdf final : public Btdf {
public:
    explicit DiffuseBtdf(Spectrum transmittance)
        : Btdf(Lobe::diffuse_transmission, {}, {0, transmittance}), albedo_(transmittance.mean()) {}

    float albedo_estimate(const Vec3& /*wo*/) const override { return albedo_; }

private:
    BsdfValue flux(const Vec3& wo, const Vec3& wi, const Boundary& /*boundary*/) const override {
        return same_side(wo, wi) ? BsdfValue{} : BsdfValue{inv_pi, std::abs(wi.z) * inv_pi};
    }

    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const override {
        return weigh_flux(wo, sample_cosine_hemisphere(u.direction) * std::copysign(1.f, -wo.z),
                          Lobe::diffuse_transmission, boundary);
    }

    float albedo_;
};

}  // namespace nacre
