#include "core/geometry/spherical_rectangle.h"

#include "core/math/trigonometry.h"

namespace nacre {

SphericalRectangle::SphericalRectangle(Vec2 lower, Vec2 upper, float height) {
    const double scale = 1.0 / height;
    x0_ = lower.x * scale;
    x1_ = upper.x * scale;
    y0_ = lower.y * scale;
    y1_ = upper.y * scale;
    start_ = solid_angle_up_to(x0_);
    solid_angle_ = solid_angle_up_to(x1_) - start_;
}

float SphericalRectangle::solid_angle_up_to(double x) const {
    // The rectangle from the origin to (x, y) subtends atan(x y / r). A complex product subtracts two of them.
    const double r0 = std::sqrt(1 + x * x + y0_ * y0_);
    const double r1 = std::sqrt(1 + x * x + y1_ * y1_);
    return angle_of(static_cast<float>(x * (y1_ * r0 - y0_ * r1)), static_cast<float>(r0 * r1 + x * x * y0_ * y1_));
}

Vec2 SphericalRectangle::sample(Vec2 u) const {
    // With s(t) = t / sqrt(1 + t^2), that solid angle is also asin(s(x) s(y1)) - asin(s(x) s(y0)), which gives x.
    const double s0 = y0_ / std::sqrt(1 + y0_ * y0_);
    const double s1 = y1_ / std::sqrt(1 + y1_ * y1_);
    const auto [sin_half, cos_half] = sin_cos_turns((start_ + u.x * solid_angle_) * (inv_pi / 4));
    const double sin = 2.0 * sin_half * cos_half;
    const double versine = 2.0 * sin_half * sin_half;
    const double squared = sqr(s1 - s0 + s0 * versine) - sqr(sin) * (1 - s0 * s0);
    const double x = std::clamp(sin / std::sqrt(std::max(squared, 1e-30)), x0_, x1_);

    // Along that line, solid angle is linear in the sine of the elevation.
    const double distance_squared = 1 + x * x;
    const double sine =
        mix(y0_ / std::sqrt(distance_squared + y0_ * y0_), y1_ / std::sqrt(distance_squared + y1_ * y1_), u.y);
    const double y = std::clamp(sine * std::sqrt(distance_squared / std::max(1 - sine * sine, 1e-30)), y0_, y1_);
    return {static_cast<float>((x - x0_) / (x1_ - x0_)), static_cast<float>((y - y0_) / (y1_ - y0_))};
}

}  // namespace nacre
