// Normals whose slopes are Gaussian: Beckmann's distribution, and Ward's.
#pragma once

#include "bsdf/microfacet/facets.h"
#include "core/math/lanes.h"
#include "core/math/trigonometry.h"

namespace nacre {

/// D(h), where h is above the surface. The sampler's density is this times h.z.
inline float gaussian_slope_density(const Roughness& alpha, const Vec3& h) {
    const float exponent = alpha.ellipse(h) / sqr(h.z);
    // Further out the density is below 1e-30 of its peak, and h.z^4 might underflow.
    return exponent < 69 ? exp_of_negative(-exponent) / (pi * alpha.u * alpha.v * sqr(sqr(h.z))) : 0;
}

inline Vec3 sample_gaussian_slope(const Roughness& alpha, Vec2 u) {
    const float slope = safe_sqrt(-std::log(1 - u.x));
    const auto [sin, cos] = sin_cos_turns(u.y);
    return normalize(alpha.stretch({slope * cos, slope * sin, 1}));
}

}  // namespace nacre
