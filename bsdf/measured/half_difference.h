// Rusinkiewicz's coordinates of a pair of directions (1998), scaled so that every point of a box is above the horizon.
#pragma once

#include <array>
#include <string_view>

#include "core/math/vector.h"

namespace nacre::tabulation {

/// The half vector's polar angle; the difference angle as a share of that at which a direction meets the horizon; the
/// difference's azimuth; and the half vector's azimuth. Swapping the directions adds pi to the third.
enum Axis : uint8_t { theta_h, share_of_theta_d, phi_d, phi_h };
inline constexpr size_t axis_count = 4;
using Coordinates = std::array<double, axis_count>;
inline constexpr std::array<std::string_view, axis_count> axis_names{"theta_h", "theta_d", "phi_d", "phi_h"};
inline constexpr Coordinates axis_ends{std::numbers::pi / 2, 1, 2 * std::numbers::pi, 2 * std::numbers::pi};

inline double widest_theta_d(double sin_theta_h, double cos_theta_h, double cos_phi_d) {
    return std::atan2(cos_theta_h, sin_theta_h * std::abs(cos_phi_d));
}

struct DirectionPair {
    Vec3d wo;
    Vec3d wi;
    /// The product of the two solid angles, for each unit of volume in the coordinates.
    double jacobian;
};

inline DirectionPair directions_at(const Coordinates& at) {
    // Many formulas divide by a cosine, so the box's faces are moved off the horizon.
    constexpr double inside = 0.999;
    const double half = std::min(at[theta_h], inside * axis_ends[theta_h]);
    const Vec3d level{std::cos(at[phi_h]), std::sin(at[phi_h]), 0};
    const Vec3d h = level * std::sin(half) + Vec3d{0, 0, std::cos(half)};
    const Vec3d across{-level.y, level.x, 0};
    const double widest = widest_theta_d(std::sin(half), h.z, std::cos(at[phi_d]));
    const double difference = widest * std::min(at[share_of_theta_d], inside);
    const Vec3d aside = (cross(across, h) * std::cos(at[phi_d]) + across * std::sin(at[phi_d])) * std::sin(difference);
    return {h * std::cos(difference) - aside, h * std::cos(difference) + aside,
            2 * std::sin(2 * difference) * std::sin(half) * widest};
}

inline Coordinates coordinates_of(const Vec3& wo, const Vec3& wi) {
    const Vec3d sum = Vec3d(wo) + Vec3d(wi);
    const Vec3d aside = Vec3d(wi) - Vec3d(wo);
    const Vec3d h = normalize(sum);
    const double sin_half = std::sqrt(sqr(h.x) + sqr(h.y));
    const Vec3d across = sin_half > 0 ? Vec3d{-h.y, h.x, 0} / sin_half : Vec3d{0, 1, 0};
    const double x = dot(aside, cross(across, h));
    const double y = dot(aside, across);
    const double radius = std::sqrt(sqr(x) + sqr(y));
    const auto azimuth = [](double sine, double cosine) { return std::atan2(-sine, -cosine) + std::numbers::pi; };
    return {std::atan2(sin_half, h.z),
            std::atan2(radius, length(sum)) / widest_theta_d(sin_half, h.z, radius > 0 ? x / radius : 0), azimuth(y, x),
            azimuth(-across.x, across.y)};
}

}  // namespace nacre::tabulation
