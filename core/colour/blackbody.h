#pragma once

#include <vector>

#include "core/colour/wavelengths.h"

namespace nacre::media {

/// The colour of a glowing body by Planck's law, as a table up to some temperature.
class Blackbody {
public:
    /// The luminance is 1 at `reference_kelvin`.
    Blackbody(float hottest_kelvin, float reference_kelvin);

    Spectrum at(float kelvin, const spectral::Wavelengths& wavelengths = {}) const;

private:
    float steps_per_kelvin_;
    double reference_luminance_;
    std::vector<Spectrum> colours_;
};

}  // namespace nacre::media
