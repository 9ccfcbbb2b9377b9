// Constants and small functions of one or two numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/math/generic.h"

namespace nacre {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float inv_pi = std::numbers::inv_pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// For times and counts, which are doubles.
inline constexpr double unbounded = std::numeric_limits<double>::infinity();
/// The largest relative error of one rounded float operation.
inline constexpr float unit_roundoff = 0x1p-24f;
/// The largest float below 1.
inline constexpr float almost_one = 1 - unit_roundoff;

template <class T>
constexpr T sqr(T x) {
    return x * x;
}

template <class T>
constexpr T pow5(T x) {
    return sqr(sqr(x)) * x;
}

/// The root of a number that rounding may have made slightly negative.
template <class T>
T safe_sqrt(T x) {
    return std::sqrt(std::max(x, T{0}));
}

template <class T, class Weight>
constexpr T mix(const T& from, const T& to, Weight t) {
    return from + (to - from) * t;
}

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

}  // namespace nacre
