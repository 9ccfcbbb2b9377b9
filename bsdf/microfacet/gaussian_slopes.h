// Normals whose slopes are Gaussian: Beckmann's distribution, and Ward's.
#pragma once

#include "bsdf/microfacet/facets.h"
#include "core/math/lanes.h"
#include "core/math/trigonometry.h"

namespace nacre {

namespace generic {

template <class Real>
Real gaussian_slope_density(const Alpha<Real>& alpha, const Vector3<Real>& h) {
    const Real exponent = alpha.ellipse(h) / sqr(h.z);
    // Further out the density is below 1e-30 of its peak, and h.z^4 might underflow.
    return select(exponent < 69, fast_exp(-exponent) / (pi * alpha.u * alpha.v * sqr(sqr(h.z))), 0);
}

template <class Real>
Vector3<Real> sample_gaussian_slope(const Alpha<Real>& alpha, const Pair<Real>& u) {
    const Real slope = safe_sqrt(-log(1 - u.x));
    const auto [sin, cos] = generic::sin_cos_turns(u.y);
    return normalize(alpha.stretch({slope * cos, slope * sin, 1}));
}

}  // namespace generic

/// D(h), where h is above the surface. The sampler's density is this times h.z.
inline float gaussian_slope_density(const Roughness& alpha, const Vec3& h) {
    return generic::gaussian_slope_density(alpha.widths(), h);
}

inline Vec3 sample_gaussian_slope(const Roughness& alpha, Vec2 u) {
    return generic::sample_gaussian_slope(alpha.widths(), u);
}

}  // namespace nacre
