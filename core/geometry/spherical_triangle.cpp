#include "core/geometry/spherical_triangle.h"

namespace nacre {

SphericalTriangle::SphericalTriangle(const std::array<Vec3, 3>& corners, const Vec3& from) {
    for (size_t i = 0; i < 3; ++i) {
        to_corner_[i] = Vec3d(corners[i]) - Vec3d(from);
        direction_[i] = normalize_or(to_corner_[i], {});
    }
    // Van Oosterom and Strackee 1983.
    const auto& [a, b, c] = direction_;
    solid_angle_ = 2 * std::atan2(std::abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

Vec2 SphericalTriangle::sample(Vec2 u) const {
    // Find the point `cut`, an angle t along the arc from a to c, at which (a, b, cut) has the wanted solid angle.
    // The formula above is linear in tan(t / 2) = rise / run.
    const auto& [a, b, c] = direction_;
    const Vec3d towards_c = normalize(c - a * dot(a, c));
    const double half_angle = u.x * solid_angle_ / 2;
    const double rise = (1 + dot(a, b)) * std::sin(half_angle);
    const double run =
        std::abs(dot(a, cross(b, towards_c))) * std::cos(half_angle) - dot(b, towards_c) * std::sin(half_angle);
    const Vec3d cut = (a * (sqr(run) - sqr(rise)) + towards_c * (2 * rise * run)) / (sqr(run) + sqr(rise));

    // Along the arc from b to there, solid angle grows with the fall in the cosine.
    const double fall = u.y * (1 - dot(b, cut));
    const Vec3d direction = b * (1 - fall) + normalize_or(cut - b * dot(b, cut), {}) * safe_sqrt(fall * (2 - fall));

    const auto weight = [&](size_t i, size_t j) {
        return std::abs(dot(direction, cross(to_corner_[i], to_corner_[j])));
    };
    const Vec3d weights{weight(1, 2), weight(2, 0), weight(0, 1)};
    const auto [first, second, third] = Vec3(weights / (weights.x + weights.y + weights.z));
    return {second, third};
}

}  // namespace nacre
