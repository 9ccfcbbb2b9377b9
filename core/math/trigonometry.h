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

namespace generic {

template <class Real>
Angle<Real> sin_cos_near_zero(Real x) {
    const Real s = x * x;
    return {multiply_add(x * s, polynomial(s, -1.f / 6, 1.f / 120, -1.f / 5040, 1.f / 362880), x),
            polynomial(s, 1.f, -0.5f, 1.f / 24, -1.f / 720, 1.f / 40320)};
}

template <class Real>
Angle<Real> sin_cos_turns(Real turns) {
    const Real reduced = 4 * (turns - rint(turns));
    const Real quarters = rint(reduced);
    const auto [sin, cos] = generic::sin_cos_near_zero((reduced - quarters) * (pi / 2));
    // Arithmetic rotates it by the whole quarter turns, since a branch on a random angle cannot be predicted.
    const Real quarters_cos = 1 - abs(quarters);
    const Real quarters_sin = quarters * (1 + quarters_cos);
    return {multiply_add(sin, quarters_cos, cos * quarters_sin), multiply_add(cos, quarters_cos, -sin * quarters_sin)};
}

template <class Real>
Real angle_of(Real y, Real x) {
    const Real t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), smallest<Real>);
    const Real s = t * t;
    const Real low = polynomial(s, 1.f, -0.3333314528f, 0.1999355085f, -0.1420889944f);
    const Real high = polynomial(s, 0.1065626393f, -0.0752896400f, 0.0429096138f, -0.0161657367f, 0.0028662257f);
    Real angle = t * multiply_add(sqr(sqr(s)), high, low);
    angle = select(abs(y) > abs(x), pi / 2 - angle, angle);
    return copysign(select(x < 0, pi - angle, angle), y);
}

template <class Real>
Real turns_of(Real y, Real x) {
    const Real turns = generic::angle_of(y, x) * (inv_pi / 2);
    return select(turns < 0, turns + 1, turns);
}

}  // namespace generic

/// Sums Taylor's series, so the angle must be within pi/4 of zero.
inline SinCos sin_cos_near_zero(float x) { return generic::sin_cos_near_zero(x); }

/// The angle is 2 pi `turns`.
inline SinCos sin_cos_turns(float turns) { return generic::sin_cos_turns(turns); }

/// This is atan2, by Abramowitz and Stegun's formula 4.4.49.
inline float angle_of(float y, float x) { return generic::angle_of(y, x); }

/// The azimuth of (x, y) as a share of the full circle, in [0, 1].
inline float turns_of(float y, float x) { return generic::turns_of(y, x); }

}  // namespace nacre
