#pragma once

#include "core/colour/spectrum.h"
#include "core/math/vector.h"
#include "core/simd/pack.h"

namespace nacre {

struct Vec2Pack {
    Floats x;
    Floats y;

    Vec2 operator[](uint32_t lane) const { return {x[lane], y[lane]}; }
};

using Vec3Pack = Vector3<Floats>;

inline Vec3 lane_of(const Vec3Pack& v, uint32_t lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

inline void set_lane(Vec3Pack& v, uint32_t lane, const Vec3& value) {
    v.x.set(lane, value.x);
    v.y.set(lane, value.y);
    v.z.set(lane, value.z);
}

inline Vec3Pack select(Mask mask, const Vec3Pack& yes, const Vec3Pack& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

struct SpectrumPack {
    Floats red;
    Floats green;
    Floats blue;

    static SpectrumPack all(Spectrum value) { return {value[0], value[1], value[2]}; }
    static SpectrumPack grey(Floats value) { return {value, value, value}; }

    Spectrum operator[](uint32_t lane) const { return {red[lane], green[lane], blue[lane]}; }

    void set(uint32_t lane, Spectrum value) {
        red.set(lane, value[0]);
        green.set(lane, value[1]);
        blue.set(lane, value[2]);
    }

    Floats mean() const { return (red + green + blue) * (1.f / 3); }
    Floats largest() const { return max(max(red, green), blue); }
    /// False for a NaN, which must travel on to be reported.
    Mask is_black() const { return abs(red) + abs(green) + abs(blue) == 0; }

    /// Applies a function to each channel of some spectra.
    template <class Function, class... Spectra>
    [[gnu::always_inline]] static SpectrumPack map(Function function, const Spectra&... spectra) {
        return {function(spectra.red...), function(spectra.green...), function(spectra.blue...)};
    }

    friend SpectrumPack operator+(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red + b.red, a.green + b.green, a.blue + b.blue};
    }
    friend SpectrumPack operator*(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red * b.red, a.green * b.green, a.blue * b.blue};
    }
    friend SpectrumPack operator*(const SpectrumPack& a, Floats scale) { return a * grey(scale); }
    friend SpectrumPack operator/(const SpectrumPack& a, Floats scale) { return a * (1 / scale); }
    friend SpectrumPack min(const SpectrumPack& a, Floats bound) {
        return {min(a.red, bound), min(a.green, bound), min(a.blue, bound)};
    }
    friend SpectrumPack select(Mask mask, const SpectrumPack& yes, const SpectrumPack& no) {
        return {select(mask, yes.red, no.red), select(mask, yes.green, no.green), select(mask, yes.blue, no.blue)};
    }
};

/// As Frame::around.
struct FramePack {
    Vec3Pack s;
    Vec3Pack t;
    Vec3Pack n;

    static FramePack around(const Vec3Pack& n) {
        const Floats sign = copysign(1, n.z);
        const Floats a = -1 / (sign + n.z);
        const Floats b = n.x * n.y * a;
        return {{1 + sign * a * n.x * n.x, sign * b, -sign * n.x}, {b, sign + a * n.y * n.y, -n.y}, n};
    }

    Vec3Pack to_local(const Vec3Pack& v) const { return {dot(v, s), dot(v, t), dot(v, n)}; }
    Vec3Pack to_world(const Vec3Pack& v) const { return s * v.x + t * v.y + n * v.z; }
};

}  // namespace nacre
