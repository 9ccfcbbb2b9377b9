#pragma once

#include "core/sampling/rng.h"
#include "core/simd/vectors.h"

// The path loop's functions and warps for packs. Each follows the scalar one of its name, and is tested against it.

namespace nacre {

/// For sizes below 2^22: a sum this large has no bits left for a fraction.
inline Floats round_to_whole(Floats x) { return (x + 0x1.8p23f) - 0x1.8p23f; }

/// For x up to 80. It stops falling at 2^-100.
inline Floats exp(Floats x) {
    const Floats power = clamp(x * std::numbers::log2e_v<float>, -100, 120);
    const Floats whole = round_to_whole(power);
    const Floats t = (power - whole) * std::numbers::ln2_v<float>;
    return (1 + t * (1 + t * (0.5f + t * (1.f / 6 + t * (1.f / 24 + t * (1.f / 120)))))) *
           from_bits((truncate(whole) + 127) << 23);
}

/// Of a normal number above 0, by the series of 2 atanh((m - 1) / (m + 1)) for its mantissa.
inline Floats log(Floats x) {
    const Uints biased = (bits_of(x) + (0x3f800000u - 0x3f3504f3u)) >> 23;
    const Floats mantissa = from_bits(bits_of(x) - ((biased - 127) << 23));
    const Floats t = (mantissa - 1) / (mantissa + 1);
    const Floats s = t * t;
    return to_floats(biased - 127) * std::numbers::ln2_v<float> + t * (2 + s * (2.f / 3 + s * (0.4f + s * (2.f / 7))));
}

struct SinCosPack {
    Floats sin;
    Floats cos;
};

inline SinCosPack sin_cos_turns(Floats turns) {
    const Floats quarters = round_to_whole(4 * turns);
    const Floats x = (4 * turns - quarters) * (pi / 2);
    const Floats s = x * x;
    const Floats sin = x + x * s * (-1.f / 6 + s * (1.f / 120 + s * (-1.f / 5040 + s * (1.f / 362880))));
    const Floats cos = 1 + s * (-0.5f + s * (1.f / 24 + s * (-1.f / 720 + s * (1.f / 40320))));
    const Uints quadrant = truncate(quarters);
    const Mask is_odd = has_any(quadrant, 1);
    const auto signed_by = [](Floats value, Uints second_bit) {
        return from_bits(bits_of(value) ^ ((second_bit & 2) << 30));
    };
    return {signed_by(select(is_odd, cos, sin), quadrant), signed_by(select(is_odd, sin, cos), quadrant + 1)};
}

inline Floats angle_of(Floats y, Floats x) {
    const Floats t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), std::numeric_limits<float>::min());
    const Floats s = t * t;
    const Floats low = 1 + s * (-0.3333314528f + s * (0.1999355085f - s * 0.1420889944f));
    const Floats high =
        0.1065626393f + s * (-0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f)));
    Floats angle = t * (low + sqr(sqr(s)) * high);
    angle = select(abs(y) > abs(x), pi / 2 - angle, angle);
    return copysign(select(x < 0, pi - angle, angle), y);
}

inline Vec3Pack spherical_direction(Floats sin_theta, Floats cos_theta, const SinCosPack& azimuth) {
    return {sin_theta * azimuth.cos, sin_theta * azimuth.sin, cos_theta};
}

/// On the unit sphere, `drop` = 1 - cos down from its pole.
inline Vec3Pack below_pole(Floats drop, const SinCosPack& azimuth) {
    return spherical_direction(safe_sqrt(drop * (2 - drop)), 1 - drop, azimuth);
}

inline Floats reuse_sample(Floats u, Floats start, Floats width) { return clamp((u - start) / width, 0, almost_one); }
inline Floats power_heuristic(Floats own_pdf, Floats rival_pdf) { return 1 / (1 + sqr(rival_pdf / own_pdf)); }

inline Uints combine_keys(Uints key, Uints other) { return mix_each(key + mix_each(other + 0x9e3779b9u)); }
inline Floats bits_to_unit(Uints bits) { return to_floats(bits >> 8) * 0x1p-24f; }

}  // namespace nacre
