// Maps from the unit square to other domains. Densities of directions are per unit solid angle, and the axis is +z.
#pragma once

#include "core/math/trigonometry.h"
#include "core/math/vector.h"

namespace nacre {

/// Shirley and Chiu's concentric map, which keeps strata compact.
inline Vec2 sample_disk(Vec2 u) {
    const float a = 2 * u.x - 1;
    const float b = 2 * u.y - 1;
    // Weights stand in for branches, which would be mispredicted half of the time.
    const float wide = std::abs(a) > std::abs(b) ? 1 : 0;
    const float radius = wide * a + (1 - wide) * b;
    const float across = wide * b + (1 - wide) * a;
    const auto [sin, cos] = sin_cos_near_zero(radius == 0 ? 0 : pi / 4 * across / radius);
    return {radius * (wide * cos + (1 - wide) * sin), radius * (wide * sin + (1 - wide) * cos)};
}

inline Vec3 spherical_direction(float sin_theta, float cos_theta, float azimuth_turns) {
    const auto [sin, cos] = sin_cos_turns(azimuth_turns);
    return {sin_theta * cos, sin_theta * sin, cos_theta};
}

inline Vec3 sample_cosine_hemisphere(Vec2 u) {
    // Polar coordinates stratify as well as the concentric map here, and their two halves do not wait for each other.
    return spherical_direction(std::sqrt(u.x), std::sqrt(std::max(1 - u.x, unit_roundoff)), u.y);
}

inline float cosine_hemisphere_pdf(const Vec3& w) { return std::max(w.z, 0.f) * inv_pi; }

/// Uniform on the cap of the unit sphere that reaches `height` = 1 - cos(angle) down from its pole. Its density is
/// 1 / (2 pi height). A height keeps the digits that the cosine of a narrow cone would lose.
inline Vec3 sample_cap(Vec2 u, float height) {
    const float drop = u.x * height;
    return spherical_direction(safe_sqrt(drop * (2 - drop)), 1 - drop, u.y);
}

inline Vec3 sample_sphere(Vec2 u) { return sample_cap(u, 2); }

inline constexpr float sphere_pdf = inv_pi / 4;

/// The barycentric weights of a triangle's second and third corners (Heitz 2019, a map of low distortion).
inline Vec2 sample_triangle(Vec2 u) {
    const float shift = std::min(u.x, u.y) / 2;
    return {u.x - shift, u.y - shift};
}

/// Stretches a number that fell in [start, start + width) back over [0, 1), so that it can be used again.
inline float reuse_sample(float u, float start, float width) {
    return std::clamp((u - start) / width, 0.f, almost_one);
}

}  // namespace nacre
