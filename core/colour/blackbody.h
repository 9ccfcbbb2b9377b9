#pragma once

#include <vector>

#include "core/colour/spectrum.h"

namespace nacre::media {

/// The colour of a glowing body by Planck's law, up to some temperature, at which its luminance is 1.
class Blackbody {
public:
    explicit Blackbody(float hottest_kelvin);

    Spectrum at(float kelvin) const;

private:
    float steps_per_kelvin_;
    std::vector<Spectrum> colours_;
};

}  // namespace nacre::media
