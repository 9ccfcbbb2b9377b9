#pragma once

#include <vector>

#include "core/colour/spectrum.h"

namespace nacre::media {

/// The colour of a glowing body by Planck's law, as a table up to some temperature.
class Blackbody {
public:
    /// The luminance is 1 at `reference_kelvin`.
    Blackbody(float hottest_kelvin, float reference_kelvin);

    Spectrum at(float kelvin) const;

private:
    float steps_per_kelvin_;
    std::vector<Spectrum> colours_;
};

}  // namespace nacre::media
