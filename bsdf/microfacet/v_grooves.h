#pragma once

#include "bsdf/microfacet/facets.h"

namespace nacre {

/// Facets that pair up in symmetric grooves, and mask only their partner (Torrance and Sparrow 1967).
class VGrooves : public Facets {
public:
    Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const final {
        if (!sees_facet(wo, h) || !sees_facet(wi, h)) return {};
        const auto [density, pdf] = distribution(h);
        return {density * std::min(1.f, 2 * h.z * std::min(wo.z, wi.z) / dot(wo, h)), pdf};
    }

protected:
    /// D without masking, and the density of `sample_normal`.
    virtual Terms distribution(const Vec3& h) const = 0;
};

}  // namespace nacre
