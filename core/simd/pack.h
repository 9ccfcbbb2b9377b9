#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "core/math/scalar.h"

#ifdef __SSE2__
#include <immintrin.h>

#include <utility>
#endif

// Numbers of several paths, one in each lane of a vector register. No operation mixes lanes, so a path's result does
// not depend on which others travel with it. The width follows the compiler's flags, so no folder called simd is
// installed for plugins.

namespace nacre {

#ifdef __AVX2__
inline constexpr uint32_t pack_size = 8;
#else
inline constexpr uint32_t pack_size = 4;
#endif

template <class T>
struct Register {
    // GCC drops the attribute from an alias of a dependent type.
    typedef T Type __attribute__((vector_size(4 * pack_size)));
};

/// A truth value in each lane.
struct Mask {
    /// All ones or all zeros.
    Register<int32_t>::Type raw{};

    /// Bit i is lane i.
    uint32_t bits() const {
#if defined(__AVX2__)
        return _mm256_movemask_ps(std::bit_cast<__m256>(raw));
#elif defined(__SSE2__)
        return _mm_movemask_ps(std::bit_cast<__m128>(raw));
#else
        return (raw[0] & 1) | (raw[1] & 2) | (raw[2] & 4) | (raw[3] & 8);
#endif
    }

    bool any() const { return bits() != 0; }
    bool operator[](uint32_t lane) const { return raw[lane] != 0; }
    void set(uint32_t lane, bool value) { raw[lane] = value ? -1 : 0; }
    static Mask all(bool value) { return {Register<int32_t>::Type{} - (value ? 1 : 0)}; }

    /// Calls `visit` with the number of each true lane, in order.
    template <class Visit>
    void for_each(Visit visit) const {
        for (uint32_t left = bits(); left != 0; left &= left - 1) visit(static_cast<uint32_t>(std::countr_zero(left)));
    }

    Mask operator!() const { return {~raw}; }
    friend Mask operator&(Mask a, Mask b) { return {a.raw & b.raw}; }
    friend Mask operator|(Mask a, Mask b) { return {a.raw | b.raw}; }
};

template <class T>
struct Pack {
    using Raw = typename Register<T>::Type;

    Raw raw;

    Pack() = default;
    /// Implicit, so that formulas read as they do for one number.
    Pack(T all) : raw(all - Raw{}) {}
    explicit Pack(Raw lanes) : raw(lanes) {}

    /// Lane i is function(i).
    template <class Function>
    [[gnu::always_inline]] static Pack generate(Function function) {
        return [&]<uint32_t... lane>(std::integer_sequence<uint32_t, lane...>) {
            return Pack(Raw{static_cast<T>(function(lane))...});
        }(std::make_integer_sequence<uint32_t, pack_size>());
    }

    T operator[](uint32_t lane) const { return raw[lane]; }
    void set(uint32_t lane, T value) { raw[lane] = value; }

    Pack operator-() const { return Pack(-raw); }
    Pack& operator+=(Pack b) { return *this = *this + b; }
    Pack& operator*=(Pack b) { return *this = *this * b; }
    Pack& operator^=(Pack b) { return *this = *this ^ b; }

    friend Pack operator+(Pack a, Pack b) { return Pack(a.raw + b.raw); }
    friend Pack operator-(Pack a, Pack b) { return Pack(a.raw - b.raw); }
    friend Pack operator*(Pack a, Pack b) { return Pack(a.raw * b.raw); }
    friend Pack operator/(Pack a, Pack b) { return Pack(a.raw / b.raw); }
    friend Pack operator&(Pack a, Pack b) { return Pack(a.raw & b.raw); }
    friend Pack operator|(Pack a, Pack b) { return Pack(a.raw | b.raw); }
    friend Pack operator^(Pack a, Pack b) { return Pack(a.raw ^ b.raw); }
    friend Pack operator<<(Pack a, uint32_t places) { return Pack(a.raw << places); }
    friend Pack operator>>(Pack a, uint32_t places) { return Pack(a.raw >> places); }

    friend Mask operator==(Pack a, Pack b) { return {a.raw == b.raw}; }
    friend Mask operator!=(Pack a, Pack b) { return {a.raw != b.raw}; }
    friend Mask operator<(Pack a, Pack b) { return {a.raw < b.raw}; }
    friend Mask operator>(Pack a, Pack b) { return {a.raw > b.raw}; }
    friend Mask operator<=(Pack a, Pack b) { return {a.raw <= b.raw}; }
    friend Mask operator>=(Pack a, Pack b) { return {a.raw >= b.raw}; }

    friend Pack select(Mask mask, Pack yes, Pack no) { return Pack(mask.raw < 0 ? yes.raw : no.raw); }

    // Where `a` is NaN these give the bound, so that an index made from the result is safe.
    friend Pack min(Pack a, Pack bound) { return Pack(a.raw < bound.raw ? a.raw : bound.raw); }
    friend Pack max(Pack a, Pack bound) { return Pack(a.raw > bound.raw ? a.raw : bound.raw); }
    friend Pack clamp(Pack a, Pack lowest, Pack highest) { return min(max(a, lowest), highest); }
};

using Floats = Pack<float>;
using Uints = Pack<uint32_t>;

inline Uints bits_of(Floats x) { return std::bit_cast<Uints>(x); }
inline Floats from_bits(Uints x) { return std::bit_cast<Floats>(x); }

/// 1 where it is true.
inline Uints count_of(Mask mask) { return -std::bit_cast<Uints>(mask); }
inline Mask has_any(Uints flags, uint32_t wanted) { return (flags & wanted) != 0; }

/// 0, 1, 2 and so on.
inline Uints lane_numbers() {
    return Uints::generate([](uint32_t lane) { return lane; });
}

// Both take the bits as signed, which processors convert in one step.
inline Floats to_floats(Uints x) {
    return Floats(__builtin_convertvector(std::bit_cast<Register<int32_t>::Type>(x), Floats::Raw));
}
inline Uints truncate(Floats x) {
    return std::bit_cast<Uints>(__builtin_convertvector(x.raw, Register<int32_t>::Type));
}

inline Floats abs(Floats x) { return from_bits(bits_of(x) & 0x7fffffffu); }
inline Floats copysign(Floats size, Floats sign) {
    return from_bits(bits_of(abs(size)) | (bits_of(sign) & 0x80000000u));
}

inline Floats sqrt(Floats x) {
#if defined(__AVX2__)
    return Floats(_mm256_sqrt_ps(x.raw));
#elif defined(__SSE2__)
    return Floats(_mm_sqrt_ps(x.raw));
#else
    return Floats::generate([&](uint32_t lane) { return std::sqrt(x[lane]); });
#endif
}

inline Floats safe_sqrt(Floats x) { return sqrt(max(x, 0)); }

}  // namespace nacre
