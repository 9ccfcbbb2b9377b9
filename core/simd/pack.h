#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include "core/math/scalar.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

// A pack holds the numbers of several paths, one in each lane of a vector register. No operation mixes lanes, so a
// path's result does not depend on which others travel with it. The width follows the compiler's flags, so no header
// that includes this one is installed.

namespace nacre {

#if defined(__AVX512DQ__)
#define NACRE_LANES 16
#elif defined(__AVX2__) && defined(__FMA__)
#define NACRE_LANES 8
#else
#define NACRE_LANES 4
#endif

inline constexpr uint32_t pack_size = NACRE_LANES;

template <class T>
struct Register {
    // GCC drops the attribute from an alias of a dependent type.
    typedef T Type __attribute__((vector_size(4 * pack_size)));
};

/// A truth value in each lane.
struct Mask {
#if NACRE_LANES == 16
    __mmask16 raw = 0;
#else
    /// Each lane is all ones or all zeros.
    Register<int32_t>::Type raw{};
#endif
    using Raw = decltype(raw);

    Mask() = default;
    explicit Mask(Raw lanes) : raw(lanes) {}
    /// It is implicit, so that a formula can mix what holds for all paths with what holds for each.
    template <std::same_as<bool> Bool>
    Mask(Bool all) : raw(Raw{} - (all ? 1 : 0)) {}

    /// Bit i is lane i.
    uint32_t bits() const {
#if NACRE_LANES == 16
        return raw;
#elif NACRE_LANES == 8
        return _mm256_movemask_ps(std::bit_cast<__m256>(raw));
#elif defined(__SSE2__)
        return _mm_movemask_ps(std::bit_cast<__m128>(raw));
#else
        return (raw[0] & 1) | (raw[1] & 2) | (raw[2] & 4) | (raw[3] & 8);
#endif
    }

    bool operator[](uint32_t lane) const { return ((bits() >> lane) & 1) != 0; }

    void set(uint32_t lane, bool value) {
#if NACRE_LANES == 16
        raw = static_cast<Raw>((raw & ~(1u << lane)) | (uint32_t{value} << lane));
#else
        raw[lane] = value ? -1 : 0;
#endif
    }

    /// There must be a true lane.
    uint32_t first() const { return static_cast<uint32_t>(std::countr_zero(bits())); }

    /// Calls `visit` with the number of each true lane, in order.
    template <class Visit>
    void for_each(Visit visit) const {
        for (uint32_t left = bits(); left != 0; left &= left - 1) visit(static_cast<uint32_t>(std::countr_zero(left)));
    }

    Mask operator!() const { return Mask(static_cast<Raw>(~raw)); }
    friend Mask operator&&(Mask a, Mask b) { return Mask(static_cast<Raw>(a.raw & b.raw)); }
    friend Mask operator||(Mask a, Mask b) { return Mask(static_cast<Raw>(a.raw | b.raw)); }
    friend Mask operator!=(Mask a, Mask b) { return Mask(static_cast<Raw>(a.raw ^ b.raw)); }
    friend bool any(Mask mask) { return mask.bits() != 0; }
};

template <class T>
struct Pack {
    using Raw = typename Register<T>::Type;

    Raw raw;

    Pack() = default;
    /// It is implicit, so that formulas read as they do for one number.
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
    Pack& operator-=(Pack b) { return *this = *this - b; }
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

#if NACRE_LANES == 16
    template <int real_predicate, int whole_predicate>
    static Mask compare(Pack a, Pack b) {
        if constexpr (std::is_same_v<T, float>) {
            return Mask(_mm512_cmp_ps_mask(a.raw, b.raw, real_predicate));
        } else {
            return Mask(_mm512_cmp_epu32_mask(std::bit_cast<__m512i>(a), std::bit_cast<__m512i>(b), whole_predicate));
        }
    }

    friend Mask operator==(Pack a, Pack b) { return compare<_CMP_EQ_OQ, _MM_CMPINT_EQ>(a, b); }
    friend Mask operator<(Pack a, Pack b) { return compare<_CMP_LT_OQ, _MM_CMPINT_LT>(a, b); }
    friend Mask operator<=(Pack a, Pack b) { return compare<_CMP_LE_OQ, _MM_CMPINT_LE>(a, b); }
    friend Pack select(Mask mask, Pack yes, Pack no) {
        return std::bit_cast<Pack>(
            _mm512_mask_blend_ps(mask.raw, std::bit_cast<__m512>(no), std::bit_cast<__m512>(yes)));
    }
#else
    friend Mask operator==(Pack a, Pack b) { return Mask(a.raw == b.raw); }
    friend Mask operator<(Pack a, Pack b) { return Mask(a.raw < b.raw); }
    friend Mask operator<=(Pack a, Pack b) { return Mask(a.raw <= b.raw); }
    friend Pack select(Mask mask, Pack yes, Pack no) { return Pack(mask.raw < 0 ? yes.raw : no.raw); }
#endif
    friend Mask operator!=(Pack a, Pack b) { return !(a == b); }
    friend Mask operator>(Pack a, Pack b) { return b < a; }
    friend Mask operator>=(Pack a, Pack b) { return b <= a; }

    // Where `a` is NaN these give the bound, so that an index made from the result is safe.
    friend Pack min(Pack a, Pack bound) { return Pack(a.raw < bound.raw ? a.raw : bound.raw); }
    friend Pack max(Pack a, Pack bound) { return Pack(a.raw > bound.raw ? a.raw : bound.raw); }
    friend Pack clamp(Pack a, Pack lowest, Pack highest) { return min(max(a, lowest), highest); }
};

using Floats = Pack<float>;
using Uints = Pack<uint32_t>;

inline Uints bits_of(Floats x) { return std::bit_cast<Uints>(x); }
inline Floats from_bits(Uints x) { return std::bit_cast<Floats>(x); }

/// Gives 1 where it is true.
inline Uints count_of(Mask mask) { return select(mask, Uints(1), 0); }
inline Mask has_any(Uints flags, uint32_t wanted) { return (flags & wanted) != 0; }

/// Gives 0, 1, 2 and so on.
inline Uints lane_numbers() {
    return Uints::generate([](uint32_t lane) { return lane; });
}

/// Calls `visit(key, lanes)` once for each key that the lanes of `wanted` hold.
template <class Visit>
[[gnu::always_inline]] inline void for_each_distinct(Uints keys, Mask wanted, Visit visit) {
    while (any(wanted)) {
        const uint32_t key = keys[wanted.first()];
        const Mask alike = wanted && keys == key;
        visit(key, alike);
        wanted = wanted && !alike;
    }
}

// These two take the bits as signed, which processors convert in one step.
inline Floats to_real(Uints x) {
    return Floats(__builtin_convertvector(std::bit_cast<Register<int32_t>::Type>(x), Floats::Raw));
}
inline Uints to_index(Floats x) {
    return std::bit_cast<Uints>(__builtin_convertvector(x.raw, Register<int32_t>::Type));
}

template <class Function>
[[gnu::always_inline]] inline auto look_up(Uints index, Function function) {
    using Entry = std::conditional_t<std::is_floating_point_v<decltype(function(0u))>, float, uint32_t>;
    return Pack<Entry>::generate([&](uint32_t lane) { return function(index[lane]); });
}

inline Floats abs(Floats x) { return from_bits(bits_of(x) & 0x7fffffffu); }
inline Floats copysign(Floats size, Floats sign) {
    return from_bits(bits_of(abs(size)) | (bits_of(sign) & 0x80000000u));
}

#if NACRE_LANES == 16
// The masked forms are the same instructions, and spare GCC's false warning about the plain ones' undefined operand.
inline Floats sqrt(Floats x) { return Floats(_mm512_maskz_sqrt_ps(0xffff, x.raw)); }
inline Floats rint(Floats x) { return Floats(_mm512_maskz_roundscale_ps(0xffff, x.raw, _MM_FROUND_TO_NEAREST_INT)); }
inline Floats floor(Floats x) { return Floats(_mm512_maskz_roundscale_ps(0xffff, x.raw, _MM_FROUND_TO_NEG_INF)); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return Floats(_mm512_fmadd_ps(a.raw, b.raw, c.raw)); }
#elif NACRE_LANES == 8
inline Floats sqrt(Floats x) { return Floats(_mm256_sqrt_ps(x.raw)); }
inline Floats rint(Floats x) { return Floats(_mm256_round_ps(x.raw, _MM_FROUND_TO_NEAREST_INT)); }
inline Floats floor(Floats x) { return Floats(_mm256_floor_ps(x.raw)); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return Floats(_mm256_fmadd_ps(a.raw, b.raw, c.raw)); }
#else
inline Floats sqrt(Floats x) {
#ifdef __SSE2__
    return Floats(_mm_sqrt_ps(x.raw));
#else
    return Floats::generate([&](uint32_t lane) { return std::sqrt(x[lane]); });
#endif
}
/// From 2^23 up a float has no bits left for a fraction.
inline Floats rint(Floats x) { return select(abs(x) < 0x1p23f, copysign((abs(x) + 0x1p23f) - 0x1p23f, x), x); }
inline Floats floor(Floats x) { return rint(x) - select(rint(x) > x, Floats(1), 0); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
#endif

inline Floats safe_sqrt(Floats x) { return sqrt(max(x, 0)); }

}  // namespace nacre
