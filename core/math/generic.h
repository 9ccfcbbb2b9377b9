// What lets a formula be written once, as a template over `Real`: a float, or a pack that holds one float for each of
// several paths. Such a formula chooses with `select` where plain code would branch, and may skip work with `any`. The
// names in this namespace serve Nacre's own headers, and may change in any release.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace nacre {

struct Frame;
struct SinCos;
class Spectrum;
struct Vec2;

namespace generic {

/// The types that go with a kind of number. core/simd/ adds those of packs.
template <class Real>
struct Types {
    using Scalar = Real;
    using Bool = bool;
    using Index = uint32_t;
    using Pair = Vec2;
    using Color = Spectrum;
    using Basis = Frame;
    using Angle = SinCos;
    /// The same lanes in single and in double precision.
    using Single = float;
    using Double = double;
};

template <class Real>
using Bool = typename Types<Real>::Bool;
template <class Real>
using Index = typename Types<Real>::Index;
template <class Real>
using Pair = typename Types<Real>::Pair;
template <class Real>
using Color = typename Types<Real>::Color;
template <class Real>
using Basis = typename Types<Real>::Basis;
template <class Real>
using Angle = typename Types<Real>::Angle;
template <class Real>
using Single = typename Types<Real>::Single;
template <class Real>
using Double = typename Types<Real>::Double;

/// The smallest positive number that has all of its digits.
template <class Real>
inline constexpr auto smallest = std::numeric_limits<typename Types<Real>::Scalar>::min();

// These are the forms for one number. Those for packs are found by their arguments.

using std::abs;
using std::copysign;
using std::erfc;
using std::exp;
using std::expm1;
using std::floor;
using std::log;
using std::rint;
using std::sqrt;

template <class T>
concept Number = std::is_arithmetic_v<T>;

constexpr bool any(bool condition) { return condition; }

template <class Yes, class No>
constexpr std::common_type_t<Yes, No> select(bool condition, const Yes& yes, const No& no) {
    using Result = std::common_type_t<Yes, No>;
    return condition ? static_cast<Result>(yes) : static_cast<Result>(no);
}

/// Where `a` is NaN, `min`, `max` and `clamp` give the bound, so that an index made from the result is safe.
template <Number T>
constexpr T min(T a, std::type_identity_t<T> bound) {
    return a < bound ? a : bound;
}

template <Number T>
constexpr T max(T a, std::type_identity_t<T> bound) {
    return a > bound ? a : bound;
}

template <Number T>
constexpr T clamp(T a, std::type_identity_t<T> lowest, std::type_identity_t<T> highest) {
    return min(max(a, lowest), highest);
}

/// a b + c, rounded once where the processor can. The compiler is told not to fuse operations itself, since it might do
/// so in one copy of a formula and not in another, and a path's bits would then depend on the paths beside it.
template <Number T>
constexpr T multiply_add(T a, T b, T c) {
#if defined(__FP_FAST_FMAF) || defined(__FMA__)
    if constexpr (std::is_floating_point_v<T>) {
        if (!std::is_constant_evaluated()) return std::fma(a, b, c);
    }
#endif
    return a * b + c;
}

/// The coefficients rise from the constant one.
template <class Real, class... Rest>
constexpr Real polynomial(Real x, float constant, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return constant;
    } else {
        return multiply_add(generic::polynomial(x, rest...), x, Real(constant));
    }
}

/// These two take the bits as signed, which processors convert in one step.
constexpr uint32_t to_index(float x) { return static_cast<uint32_t>(static_cast<int32_t>(x)); }
constexpr float to_real(uint32_t index) { return static_cast<float>(static_cast<int32_t>(index)); }
constexpr float from_bits(uint32_t bits) { return std::bit_cast<float>(bits); }

/// Gives `function` of each lane's index, as a number.
template <class Function>
auto look_up(uint32_t index, Function function) {
    return function(index);
}

/// Gives `function` of each lane's index, as a colour.
template <class Function>
auto look_up_color(uint32_t index, Function function) {
    return function(index);
}

}  // namespace generic
}  // namespace nacre
