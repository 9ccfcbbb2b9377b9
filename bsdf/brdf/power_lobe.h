// The density (n + 1) cos^n / (2 pi) about an axis, which Phong's model and its heirs sample.

#pragma once

#include "core/math/frame.h"
#include "core/sampling/warp.h"

namespace nacre {

/// cos^n of the angle between two unit vectors, and 0 from a right angle on. It goes by their distance, since a
/// float's cosine is too coarse for a large n.
inline float cosine_power(const Vec3& a, const Vec3& b, float exponent) {
    const float fall = length_squared(a - b) / 2;
    return fall < 1 ? std::exp(exponent * std::log1p(-fall)) : 0;
}

inline Vec3 sample_power_lobe(const Vec3& axis, float exponent, Vec2 u) {
    const float fall = -std::expm1(std::log(1 - u.x) / (exponent + 1));
    return Frame::around(axis).to_world(spherical_direction(safe_sqrt(fall * (2 - fall)), 1 - fall, u.y));
}

/// Turns a `cosine_power` into the density.
inline float power_lobe_scale(float exponent) { return (exponent + 1) / (2 * pi); }

inline constexpr Vec3 local_normal{0, 0, 1};

}  // namespace nacre
