// Clarberg 2008, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD". +z is at the centre of the unit square, and
// -z at its corners.
#pragma once

#include "core/math/vector.h"

namespace nacre {

inline Vec3 equal_area_square_to_sphere(Vec2 point) {
    // Past an edge the square goes on as its own image, turned about the middle of that edge.
    if (point.x < 0 || point.x > 1) point = {point.x < 0 ? -point.x : 2 - point.x, 1 - point.y};
    if (point.y < 0 || point.y > 1) point = {1 - point.x, point.y < 0 ? -point.y : 2 - point.y};
    const float a = 2 * point.x - 1;
    const float b = 2 * point.y - 1;
    const float inside = 1 - std::abs(a) - std::abs(b);
    const float radius = 1 - std::abs(inside);
    const float phi = radius > 0 ? pi / 4 * (1 + (std::abs(b) - std::abs(a)) / radius) : 0;
    const float sin_theta = radius * std::sqrt(2 - sqr(radius));
    return {std::copysign(sin_theta * std::cos(phi), a), std::copysign(sin_theta * std::sin(phi), b),
            std::copysign(1 - sqr(radius), inside)};
}

inline Vec2 equal_area_sphere_to_square(const Vec3& direction) {
    const auto [x, y, z] = abs(direction);
    const float radius = std::sqrt((sqr(x) + sqr(y)) / (1 + z));
    const float b = radius * std::atan2(y, x) * (2 / pi);
    const Vec2 folded = direction.z < 0 ? Vec2{1 - b, 1 - radius + b} : Vec2{radius - b, b};
    return {(1 + std::copysign(folded.x, direction.x)) / 2, (1 + std::copysign(folded.y, direction.y)) / 2};
}

}  // namespace nacre
