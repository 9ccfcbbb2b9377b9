// Maps from the unit square to other domains. Densities of directions are per unit solid angle, and the axis is +z.
#pragma once

#include "core/math/trigonometry.h"
#include "core/math/vector.h"

namespace nacre {
namespace generic {

template <class Real>
Pair<Real> sample_disk(const Pair<Real>& u) {
    const Real a = 2 * u.x - 1;
    const Real b = 2 * u.y - 1;
    // Weights stand in for branches, which would be mispredicted half of the time.
    const Real wide = select(abs(a) > abs(b), Real(1), 0);
    const Real radius = wide * a + (1 - wide) * b;
    const Real across = wide * b + (1 - wide) * a;
    const auto [sin, cos] = generic::sin_cos_near_zero(select(radius == 0, 0, pi / 4 * across / radius));
    return {radius * (wide * cos + (1 - wide) * sin), radius * (wide * sin + (1 - wide) * cos)};
}

template <class Real>
Vector3<Real> spherical_direction(Real sin_theta, Real cos_theta, Real azimuth_turns) {
    const auto [sin, cos] = generic::sin_cos_turns(azimuth_turns);
    return {sin_theta * cos, sin_theta * sin, cos_theta};
}

template <class Real>
Vector3<Real> sample_cosine_hemisphere(const Pair<Real>& u) {
    // Polar coordinates stratify as well as the concentric map here, and their two halves do not wait for each other.
    return generic::spherical_direction(sqrt(u.x), sqrt(max(1 - u.x, unit_roundoff)), u.y);
}

template <class Real>
Real cosine_hemisphere_pdf(const Vector3<Real>& w) {
    return max(w.z, 0) * inv_pi;
}

/// The point of the unit sphere that lies `drop` = 1 - cos down from its pole.
template <class Real>
Vector3<Real> below_pole(Real drop, Real azimuth_turns) {
    return generic::spherical_direction(safe_sqrt(drop * (2 - drop)), 1 - drop, azimuth_turns);
}

template <class Real>
Vector3<Real> sample_cap(const Pair<Real>& u, Real height) {
    return below_pole(u.x * height, u.y);
}

template <class Real>
Pair<Real> sample_triangle(const Pair<Real>& u) {
    const Real shift = min(u.x, u.y) * 0.5f;
    return {u.x - shift, u.y - shift};
}

template <class Real>
Real reuse_sample(Real u, std::type_identity_t<Real> start, std::type_identity_t<Real> width) {
    return clamp((u - start) / width, 0, almost_one);
}

}  // namespace generic

/// Shirley and Chiu's concentric map, which keeps strata compact.
inline Vec2 sample_disk(Vec2 u) { return generic::sample_disk<float>(u); }

inline Vec3 spherical_direction(float sin_theta, float cos_theta, float azimuth_turns) {
    return generic::spherical_direction(sin_theta, cos_theta, azimuth_turns);
}

inline Vec3 sample_cosine_hemisphere(Vec2 u) { return generic::sample_cosine_hemisphere<float>(u); }
inline float cosine_hemisphere_pdf(const Vec3& w) { return generic::cosine_hemisphere_pdf(w); }

/// Uniform on the cap of the unit sphere that reaches `height` = 1 - cos(angle) down from its pole. Its density is
/// 1 / (2 pi height). A height keeps the digits that the cosine of a narrow cone would lose.
inline Vec3 sample_cap(Vec2 u, float height) { return generic::sample_cap(u, height); }

inline Vec3 sample_sphere(Vec2 u) { return sample_cap(u, 2); }

inline constexpr float sphere_pdf = inv_pi / 4;

/// The barycentric weights of a triangle's second and third corners (Heitz 2019, a map of low distortion).
inline Vec2 sample_triangle(Vec2 u) { return generic::sample_triangle<float>(u); }

/// Stretches a number that fell in [start, start + width) back over [0, 1), so that it can be used again.
inline float reuse_sample(float u, float start, float width) { return generic::reuse_sample(u, start, width); }

}  // namespace nacre
