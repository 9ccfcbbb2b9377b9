#pragma once

#include "bsdf/btdf/btdf.h"
#include "bsdf/microfacet/facets.h"

namespace nacre {

/// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces", for any facets.
class RoughDielectric : public Btdf {
public:
    /// `facets` may be a member of the subclass: it is not used during construction.
    RoughDielectric(const Facets* facets, Indices indices, Tints tints)
        : Btdf(Lobe::glossy_reflection | Lobe::glossy_transmission, indices, tints), facets_(facets) {}

private:
    BsdfValue flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const override;
    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const override;

    const Facets* facets_;
};

}  // namespace nacre
