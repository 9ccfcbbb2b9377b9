#pragma once

#include "core/simd/vectors.h"

namespace nacre {

/// A pack in double precision, which takes two registers.
class Doubles {
public:
    Doubles() = default;
    Doubles(double all) : low_(all - Half{}), high_(low_) {}
    explicit Doubles(Floats x) : low_(widen<0>(x, half_lanes())), high_(widen<pack_size / 2>(x, half_lanes())) {}

    explicit operator Floats() const {
        return [&]<size_t... lane>(std::index_sequence<lane...>) {
            return Floats(__builtin_shufflevector(__builtin_convertvector(low_, Narrow),
                                                  __builtin_convertvector(high_, Narrow), lane...));
        }(std::make_index_sequence<pack_size>());
    }

    Doubles operator-() const { return {-low_, -high_}; }
    friend Doubles operator+(Doubles a, Doubles b) { return {a.low_ + b.low_, a.high_ + b.high_}; }
    friend Doubles operator-(Doubles a, Doubles b) { return {a.low_ - b.low_, a.high_ - b.high_}; }
    friend Doubles operator*(Doubles a, Doubles b) { return {a.low_ * b.low_, a.high_ * b.high_}; }
    friend Doubles operator/(Doubles a, Doubles b) { return {a.low_ / b.low_, a.high_ / b.high_}; }
    friend Doubles multiply_add(Doubles a, Doubles b, Doubles c) {
        return {fused(a.low_, b.low_, c.low_), fused(a.high_, b.high_, c.high_)};
    }
    friend Doubles sqrt(Doubles x) { return {root(x.low_), root(x.high_)}; }

    // These go by the difference as a float, so two infinities are unordered, and numbers within 1e-38 are equal.
    friend Mask operator<(Doubles a, Doubles b) { return Floats(a - b) < 0; }
    friend Mask operator<=(Doubles a, Doubles b) { return Floats(a - b) <= 0; }
    friend Mask operator>(Doubles a, Doubles b) { return b < a; }
    friend Mask operator>=(Doubles a, Doubles b) { return b <= a; }

    friend Doubles select(Mask mask, Doubles yes, Doubles no) {
        const Doubles sign(select(mask, Floats(-1), 0));
        return {sign.low_ < 0 ? yes.low_ : no.low_, sign.high_ < 0 ? yes.high_ : no.high_};
    }
    friend Doubles min(Doubles a, Doubles bound) {
        return {a.low_ < bound.low_ ? a.low_ : bound.low_, a.high_ < bound.high_ ? a.high_ : bound.high_};
    }
    friend Doubles max(Doubles a, Doubles bound) {
        return {a.low_ > bound.low_ ? a.low_ : bound.low_, a.high_ > bound.high_ ? a.high_ : bound.high_};
    }
    friend Doubles clamp(Doubles a, Doubles lowest, Doubles highest) { return min(max(a, lowest), highest); }
    friend Doubles abs(Doubles x) { return max(x, -x); }

private:
    using Half = Register<double>::Type;
    using Narrow = float __attribute__((vector_size(2 * pack_size)));

    Doubles(Half low, Half high) : low_(low), high_(high) {}

    static constexpr std::make_index_sequence<pack_size / 2> half_lanes() { return {}; }

    template <size_t first, size_t... lane>
    static Half widen(Floats x, std::index_sequence<lane...>) {
        return __builtin_convertvector(__builtin_shufflevector(x.raw, x.raw, (first + lane)...), Half);
    }

#if NACRE_LANES == 16
    static Half root(Half x) { return _mm512_maskz_sqrt_pd(0xff, x); }
    static Half fused(Half a, Half b, Half c) { return _mm512_fmadd_pd(a, b, c); }
#elif NACRE_LANES == 8
    static Half root(Half x) { return _mm256_sqrt_pd(x); }
    static Half fused(Half a, Half b, Half c) { return _mm256_fmadd_pd(a, b, c); }
#else
    static Half root(Half x) { return Half{std::sqrt(x[0]), std::sqrt(x[1])}; }
    static Half fused(Half a, Half b, Half c) { return a * b + c; }
#endif

    Half low_;
    Half high_;
};

inline Vector3<Doubles> select(Mask mask, const Vector3<Doubles>& yes, const Vector3<Doubles>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <>
struct generic::Types<Doubles> : generic::Types<Floats> {};

}  // namespace nacre
