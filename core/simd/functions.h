// What the C library does for one number, for packs.
#pragma once

#include "core/math/lanes.h"
#include "core/simd/vectors.h"

namespace nacre {

inline Floats exp(Floats x) { return generic::fast_exp(x); }

/// Unlike the form above it falls to 0, as a transmittance must.
inline SpectrumPack exp(const SpectrumPack& x) {
    const auto channel = [](Floats power) { return select(power < -69, 0, exp(power)); };
    return {channel(x.red), channel(x.green), channel(x.blue)};
}

/// Takes a normal number above 0, and sums the series of 2 atanh((m - 1) / (m + 1)) for its mantissa m.
inline Floats log(Floats x) {
    const Uints biased = (bits_of(x) + (0x3f800000u - 0x3f3504f3u)) >> 23;
    const Floats mantissa = from_bits(bits_of(x) - ((biased - 127) << 23));
    const Floats t = (mantissa - 1) / (mantissa + 1);
    return to_real(biased - 127) * std::numbers::ln2_v<float> +
           t * generic::polynomial(t * t, 2.f, 2.f / 3, 0.4f, 2.f / 7);
}

inline Floats expm1(Floats x) {
    return select(abs(x) < 0.25f, x * generic::polynomial(x, 1.f, 0.5f, 1.f / 6, 1.f / 24, 1.f / 120), exp(x) - 1);
}

/// Uses the Chebyshev fit of Numerical Recipes (1992, section 6.2), whose error is relative even far out in the tail.
inline Floats erfc(Floats x) {
    const Floats t = 1 / (1 + 0.5f * abs(x));
    const Floats tail =
        t * exp(generic::polynomial(t, -1.26551223f, 1.00002368f, 0.37409196f, 0.09678418f, -0.18628806f, 0.27886807f,
                                    -1.13520398f, 1.48851587f, -0.82215223f, 0.17087277f) -
                x * x);
    return select(x < 0, 2 - tail, tail);
}

}  // namespace nacre
