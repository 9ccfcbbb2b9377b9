#pragma once

#include "core/colour/wavelengths.h"

namespace nacre::spectral {

/// Draws the wavelengths of paths, most densely where the lamps are bright and the eye is keen.
class WavelengthSampler {
public:
    struct Lamp {
        const Curve* spectrum;
        /// This is its part of the scene's light, at any scale.
        double share;
    };

    /// Turns a path's values at its wavelengths into what the film gathers.
    struct Weights {
        std::array<Spectrum, Spectrum::channels> rgb;
        /// Each is the span of nanometres that its wavelength stands for.
        Spectrum widths;

        Spectrum to_rgb(Spectrum values) const { return rgb[0] * values[0] + rgb[1] * values[1] + rgb[2] * values[2]; }
    };

    /// Half of the samples go evenly to the range from `shortest` to `longest`, if it is not empty, for a sensor that
    /// needs what the eye does not.
    explicit WavelengthSampler(std::span<const Lamp> lamps, float shortest = 0, float longest = 0);

    /// The three are a third of the distribution apart, and any of them may be the hero.
    Wavelengths sample(float u, Weights& weights) const;

private:
    /// The response of linear sRGB from a knot on.
    struct Response {
        Spectrum rgb;
        Spectrum slope;
    };

    Curve inverse_cdf_;
    /// There is one for each of its knots.
    std::vector<Response> responses_;
};

}  // namespace nacre::spectral
