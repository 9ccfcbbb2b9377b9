#pragma once

#include "bsdf/btdf/btdf.h"

namespace nacre {

/// No surface at all.
class NullBtdf final : public Btdf {
public:
    NullBtdf() : Btdf(Lobe::pass_through, {}, {}) {}

private:
    static BsdfSample straight_on(const Vec3& wo) { return {-wo, 1, 1, Lobe::pass_through}; }

    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom, const Boundary&) const override {
        return straight_on(wo);
    }
    void for_each_delta_flux(const Vec3& wo, const Boundary&, DeltaVisitor visit) const override {
        visit(straight_on(wo));
    }
};

}  // namespace nacre
