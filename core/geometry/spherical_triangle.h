#pragma once

#include <array>

#include "core/math/vector.h"

namespace nacre {

/// A triangle as a point sees it, sampled uniformly in solid angle (Arvo 1995).
class SphericalTriangle {
public:
    SphericalTriangle(const std::array<Vec3, 3>& corners, const Vec3& from);

    /// Seen almost edge-on, or from almost within it, the construction loses its digits.
    bool can_be_sampled() const { return solid_angle_ > 1e-6 && solid_angle_ < 6.283; }
    float pdf() const { return static_cast<float>(1 / solid_angle_); }
    /// The barycentric weights of the second and third corners.
    Vec2 sample(Vec2 u) const;

private:
    std::array<Vec3d, 3> to_corner_;
    std::array<Vec3d, 3> direction_;
    double solid_angle_;
};

}  // namespace nacre
