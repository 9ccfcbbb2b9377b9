// The vectors, colours and frames of packs.
#pragma once

#include "core/colour/spectrum.h"
#include "core/math/frame.h"
#include "core/simd/pack.h"

namespace nacre {

class Doubles;
struct FramePack;
struct SpectrumPack;

struct Vec2Pack {
    Floats x = 0;
    Floats y = 0;

    Vec2 operator[](uint32_t lane) const { return {x[lane], y[lane]}; }

    void set(uint32_t lane, Vec2 value) {
        x.set(lane, value.x);
        y.set(lane, value.y);
    }

    friend Vec2Pack operator+(const Vec2Pack& a, const Vec2Pack& b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2Pack operator-(const Vec2Pack& a, const Vec2Pack& b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec2Pack operator*(const Vec2Pack& a, Floats scale) { return {a.x * scale, a.y * scale}; }
    friend Vec2Pack select(Mask mask, const Vec2Pack& yes, const Vec2Pack& no) {
        return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
    }
};

struct SinCosPack {
    Floats sin;
    Floats cos;
};

template <>
struct generic::Types<Floats> {
    using Scalar = float;
    using Bool = Mask;
    using Index = Uints;
    using Pair = Vec2Pack;
    using Color = SpectrumPack;
    using Basis = FramePack;
    using Angle = SinCosPack;
    using Single = Floats;
    using Double = Doubles;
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
    Floats red = 0;
    Floats green = 0;
    Floats blue = 0;

    SpectrumPack() = default;
    SpectrumPack(Floats r, Floats g, Floats b) : red(r), green(g), blue(b) {}
    // These are implicit, as a Spectrum's is from a number.
    SpectrumPack(Floats grey) : SpectrumPack(grey, grey, grey) {}
    SpectrumPack(float grey) : SpectrumPack(Floats(grey)) {}
    explicit SpectrumPack(Spectrum all) : SpectrumPack(all[0], all[1], all[2]) {}

    Spectrum operator[](uint32_t lane) const { return {red[lane], green[lane], blue[lane]}; }

    void set(uint32_t lane, Spectrum value) {
        red.set(lane, value[0]);
        green.set(lane, value[1]);
        blue.set(lane, value[2]);
    }

    Floats luminance() const {
        return Spectrum(1, 0, 0).luminance() * red + Spectrum(0, 1, 0).luminance() * green +
               Spectrum(0, 0, 1).luminance() * blue;
    }
    Floats mean() const { return (red + green + blue) * (1.f / 3); }
    Floats largest() const { return max(max(red, green), blue); }
    /// It is false for a NaN, which must travel on to be reported.
    Mask is_black() const { return abs(red) + abs(green) + abs(blue) == 0; }

    friend SpectrumPack operator+(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red + b.red, a.green + b.green, a.blue + b.blue};
    }
    friend SpectrumPack operator-(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red - b.red, a.green - b.green, a.blue - b.blue};
    }
    friend SpectrumPack operator*(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red * b.red, a.green * b.green, a.blue * b.blue};
    }
    friend SpectrumPack operator/(const SpectrumPack& a, const SpectrumPack& b) {
        return {a.red / b.red, a.green / b.green, a.blue / b.blue};
    }
    friend SpectrumPack operator/(const SpectrumPack& a, Floats scale) { return a * (1 / scale); }

    // As a Spectrum's do, these keep a NaN in `a`.
    friend SpectrumPack min(const SpectrumPack& a, const SpectrumPack& b) {
        return {min(b.red, a.red), min(b.green, a.green), min(b.blue, a.blue)};
    }
    friend SpectrumPack max(const SpectrumPack& a, const SpectrumPack& b) {
        return {max(b.red, a.red), max(b.green, a.green), max(b.blue, a.blue)};
    }
    friend SpectrumPack sqrt(const SpectrumPack& a) { return {sqrt(a.red), sqrt(a.green), sqrt(a.blue)}; }
    friend SpectrumPack select(Mask mask, const SpectrumPack& yes, const SpectrumPack& no) {
        return {select(mask, yes.red, no.red), select(mask, yes.green, no.green), select(mask, yes.blue, no.blue)};
    }
};

inline std::array<Floats, 3> channels_of(const SpectrumPack& colour) { return {colour.red, colour.green, colour.blue}; }

struct FramePack {
    Vec3Pack s;
    Vec3Pack t;
    Vec3Pack n;

    Vec3Pack to_local(const Vec3Pack& v) const { return {dot(v, s), dot(v, t), dot(v, n)}; }
    Vec3Pack to_world(const Vec3Pack& v) const { return generic::combine(s, t, n, v); }
};

}  // namespace nacre
