// In a spectral render the three channels of a Spectrum are three wavelengths, which each path draws for itself
// (Wilkie et al. 2014, "Hero Wavelength Spectral Sampling").
#pragma once

#include <array>

#include "core/colour/spectrum.h"
#include "core/math/piecewise_linear.h"

namespace nacre::spectral {

/// A function of the wavelength in nanometres.
using Curve = PiecewiseLinear;

/// What the channels of one path stand for. The default is RGB.
struct Wavelengths {
    /// The longest comes first. In RGB these are typical of red, green and blue.
    std::array<float, Spectrum::channels> lengths{610, 550, 465};
    /// This channel decides where light goes when the three would part, as in a prism.
    uint8_t hero = 1;
    bool is_spectral = false;
    /// If so, the path has met dispersion, and carries the hero alone.
    bool is_secondary_terminated = false;

    /// Puts one wavelength in every channel.
    static Wavelengths single(float nanometres) { return {{nanometres, nanometres, nanometres}, 1, true}; }

    Spectrum nanometres() const { return {lengths[0], lengths[1], lengths[2]}; }
    float hero_nanometres() const { return lengths[hero]; }
    Spectrum operator()(const Curve& curve) const { return {curve(lengths[0]), curve(lengths[1]), curve(lengths[2])}; }

    /// Leaves the hero alone, and returns what the path's throughput must be multiplied by.
    Spectrum terminate_secondary() {
        if (!is_spectral || is_secondary_terminated) return 1;
        is_secondary_terminated = true;
        return Spectrum::generate([&](int channel) { return channel == hero ? 3.f : 0.f; });
    }

    /// Multiplies a path that is joined from two, which may both have made up for the lost wavelengths.
    float joined_with(bool other_is_terminated) const {
        return is_secondary_terminated && other_is_terminated ? 1.f / 3 : 1;
    }
};

/// What a colour stands for, which decides the spectrum that it becomes. The names are pbrt's.
enum class SpectrumType : uint8_t {
    /// The spectrum stays between 0 and 1 if the colour does.
    albedo,
    /// The spectrum scales with the colour, as that of an index or a coefficient should.
    unbounded,
    /// It is the unbounded one times D65, so that white is daylight.
    illuminant,
    /// Each channel holds across its own third of the spectrum, so that what passes through any depth keeps its hue.
    absorption,
};

/// Gives a smooth spectrum that has this colour (Jakob and Hanika 2019), at the wavelengths. In RGB it gives the
/// colour.
Spectrum lift(Spectrum rgb, SpectrumType type, const Wavelengths& wavelengths);

/// Reads the curve that a colour was reduced from, and lifts the colour where there is none.
inline Spectrum lift(Spectrum rgb, const Curve* curve, SpectrumType type, const Wavelengths& wavelengths) {
    if (!wavelengths.is_spectral) return rgb;
    return curve != nullptr ? wavelengths(*curve) : lift(rgb, type, wavelengths);
}

/// This is D65, at a luminance of 1.
const Curve& daylight();

/// Lets a light that works in RGB be spectral: its colours tint an illuminant. Where a spectral scene gives the light a
/// curve, that becomes the illuminant, and the light is given a grey of the same luminance.
class HasIlluminant {
public:
    const Curve& illuminant() const { return illuminant_ != nullptr ? *illuminant_ : daylight(); }
    void set_illuminant(const Curve& curve) { illuminant_ = &curve; }

    Spectrum lift_radiance(Spectrum rgb, const Wavelengths& wavelengths) const {
        return wavelengths.is_spectral ? lift(rgb, SpectrumType::unbounded, wavelengths) * wavelengths(illuminant())
                                       : rgb;
    }

private:
    const Curve* illuminant_ = nullptr;
};

}  // namespace nacre::spectral
