// Inline polynomials for the trigonometry of the path loop. They are accurate to a float's last bit or two, and unlike
// the C library's they cost no call and give the same bits on every system.
#pragma once

#include <array>

#include "core/math/scalar.h"

namespace nacre {

struct SinCos {
    float sin;
    float cos;
};

/// Taylor series, for an angle within pi/4 of zero.
inline SinCos sin_cos_near_zero(float x) {
    const float s = x * x;
    return {x + x * s * (-1.f / 6 + s * (1.f / 120 + s * (-1.f / 5040 + s * (1.f / 362880)))),
            1 + s * (-0.5f + s * (1.f / 24 + s * (-1.f / 720 + s * (1.f / 40320))))};
}

/// Of the angle 2 pi `turns`.
inline SinCos sin_cos_turns(float turns) {
    const float quarters = std::rint(4 * turns);
    const auto [sin, cos] = sin_cos_near_zero((4 * turns - quarters) * (pi / 2));
    // Rotates by whole quarter turns with arithmetic, since a branch on a random angle cannot be predicted.
    static constexpr std::array<float, 5> sines{0, 1, 0, -1, 0};
    const int quadrant = static_cast<int>(quarters) & 3;
    return {sin * sines[quadrant + 1] + cos * sines[quadrant], cos * sines[quadrant + 1] - sin * sines[quadrant]};
}

/// atan2, by Abramowitz and Stegun's formula 4.4.49.
inline float angle_of(float y, float x) {
    const float larger = std::max(std::abs(x), std::abs(y));
    const float t = larger > 0 ? std::min(std::abs(x), std::abs(y)) / larger : 0;
    const float s = t * t;
    const float low = 1 + s * (-0.3333314528f + s * (0.1999355085f - s * 0.1420889944f));
    const float high =
        0.1065626393f + s * (-0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f)));
    float angle = t * (low + sqr(sqr(s)) * high);
    angle = std::abs(y) > std::abs(x) ? pi / 2 - angle : angle;
    angle = x < 0 ? pi - angle : angle;
    return std::copysign(angle, y);
}

/// The azimuth of (x, y) as a share of the full circle, in [0, 1].
inline float turns_of(float y, float x) {
    const float turns = angle_of(y, x) * (inv_pi / 2);
    return turns < 0 ? turns + 1 : turns;
}

}  // namespace nacre
