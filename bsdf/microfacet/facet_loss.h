#pragma once

#include <array>

#include "bsdf/microfacet/facets.h"

namespace nacre {

/// The share of light that perfect mirror facets lose by scattering it only once, by direction.
class FacetLoss {
public:
    FacetLoss(const Facets& facets, bool is_isotropic);
    /// Interpolates between two isotropic tables.
    FacetLoss(const FacetLoss& from, const FacetLoss& to, float share);

    float operator()(const Vec3& w) const;
    /// Weighted by the cosine.
    float mean() const { return mean_; }

private:
    static constexpr int cosines = 33;
    static constexpr int most_azimuths = 33;

    /// Rows are even in the root of the cosine, and follow one another from the tangent round to the bitangent. They
    /// crowd towards both, since at a grazing angle the loss of brushed facets changes within a degree of their
    /// grooves.
    std::array<std::array<float, cosines>, most_azimuths> loss_;
    int azimuths_;
    float mean_ = 0;
};

}  // namespace nacre
