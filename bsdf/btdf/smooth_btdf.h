#pragma once

#include "bsdf/btdf/btdf.h"

namespace nacre {

/// A perfectly smooth boundary, which splits a ray in two.
class SmoothBtdf : public Btdf {
public:
    SmoothBtdf(Lobe transmission, Indices indices, Tints tints)
        : Btdf(Lobe::delta_reflection | transmission, indices, tints), transmission_(transmission) {}

protected:
    virtual Boundary::Split split(float cosine, const Boundary& boundary) const = 0;

private:
    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const final {
        const auto [reflected, transmitted, chance] = split(std::abs(wo.z), boundary);
        if (u.lobe < chance)
            return BsdfSample{mirror_direction(wo), chance, reflected / chance, Lobe::delta_reflection};
        const auto wi = refracted(wo, boundary);
        if (!wi) return std::nullopt;
        return BsdfSample{*wi, 1 - chance, transmitted / (1 - chance), transmission_};
    }

    void for_each_delta_flux(const Vec3& wo, const Boundary& boundary, DeltaVisitor visit) const final {
        const auto [reflected, transmitted, chance] = split(std::abs(wo.z), boundary);
        visit({mirror_direction(wo), 1, reflected, Lobe::delta_reflection});
        if (const auto wi = refracted(wo, boundary)) visit({*wi, 1, transmitted, transmission_});
    }

    static std::optional<Vec3> refracted(const Vec3& wo, const Boundary& boundary) {
        return boundary.eta() == 1 ? -wo : refract(wo, {0, 0, std::copysign(1.f, wo.z)}, boundary.eta());
    }

    Lobe transmission_;
};

}  // namespace nacre
