// How a boundary between two indices sends light on, for one path or a pack. `eta` is the far index over the near one.
#pragma once

#include "bsdf/distribution_function.h"
#include "bsdf/fresnel.h"

namespace nacre::generic {

/// A refracted beam is squeezed or spread, which changes its radiance.
template <class Real>
Color<Real> transmitted_radiance(const Color<Real>& tint, Real eta) {
    return tint / sqr(eta);
}

// In the two that follow, `split` gives a Coating::Split, or the like, for a cosine. From below they negate every
// direction, since the facets look the same from there.

/// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". The value is that of flux.
template <class Distribution, class Real, class Split>
Value<Real> rough_dielectric_flux(const Distribution& facets, Vector3<Real> wo, Vector3<Real> wi, Real eta,
                                  Split split) {
    const Real side = copysign(Real(1), wo.z);
    wo = wo * side;
    wi = wi * side;
    const Bool<Real> reflects = wi.z > 0;
    const Real ratio = select(reflects, 1, eta);
    const Vector3<Real> sum = wo + wi * ratio;
    const Vector3<Real> unsigned_h = normalize_or(sum, {0, 0, 1});
    const Vector3<Real> h = unsigned_h * copysign(Real(1), unsigned_h.z);
    const auto [visible_density, normal_pdf] = facets.terms(wo, wi, h);
    if (!any(normal_pdf != 0)) return {};

    // This is how fast h moves as wi does.
    const Real jacobian = sqr(ratio) * abs(dot(wi, h)) / length_squared(sum);
    const auto [reflected, transmitted, chance] = split(dot(wo, h));
    const Real geometry = visible_density * dot(wo, h) * jacobian / (wo.z * abs(wi.z));
    return Value<Real>{select(reflects, reflected, transmitted) * geometry,
                       select(reflects, chance, 1 - chance) * normal_pdf * jacobian}
        .where(normal_pdf != 0);
}

template <class Real>
struct FacetScattering {
    Vector3<Real> wi;
    Bool<Real> reflects;
    Bool<Real> exists;
};

template <class Distribution, class Real, class Split>
FacetScattering<Real> sample_rough_dielectric(const Distribution& facets, const Vector3<Real>& wo, const Pair<Real>& u,
                                              Real lobe, Real eta, Split split) {
    const Real side = copysign(Real(1), wo.z);
    const Vector3<Real> h = facets.sample_normal(wo * side, u) * side;
    const Bool<Real> is_seen = dot(wo, h) > 0;
    if (!any(is_seen)) return {};
    const Bool<Real> reflects = lobe < split(dot(wo, h)).reflect_chance;
    const auto [refracted, refracts] = refraction(wo, h, eta);
    // A low ratio of indices magnifies the rounding in the length of wo.
    return {select(reflects, reflect(wo, h), normalize(refracted)), reflects, is_seen && (reflects || refracts)};
}

}  // namespace nacre::generic
