#pragma once

#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/microfacet/facets.h"

namespace nacre {
namespace generic {

/// Gives D G / (4 cos_o cos_i), and the density of wi. `h` is the half vector.
template <class Distribution, class Real>
Value<Real> torrance_sparrow(const Distribution& facets, const Vector3<Real>& wo, const Vector3<Real>& wi,
                             const Vector3<Real>& h) {
    const auto [visible_density, normal_pdf] = facets.terms(wo, wi, h);
    return {visible_density / (4 * wo.z * wi.z), reflected_pdf(normal_pdf, wo, h)};
}

}  // namespace generic

/// Torrance and Sparrow's form, F D G / (4 cos_o cos_i), for any facets.
class MicrofacetBrdf : public SpecularBrdf {
public:
    /// `facets` may be a member of the subclass: it is not used during construction.
    MicrofacetBrdf(const Facets* facets, Spectrum tint, const Fresnel& fresnel)
        : SpecularBrdf(tint, fresnel), facets_(facets) {}

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return reflect(wo, facets_->sample_normal(wo, u.direction));
    }

protected:
    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        return generic::to_scalar(generic::torrance_sparrow(*facets_, wo, wi, h));
    }

private:
    const Facets* facets_;
};

}  // namespace nacre
