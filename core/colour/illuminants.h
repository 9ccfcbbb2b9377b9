#pragma once

#include <string_view>

#include "core/colour/spectral_curve.h"

namespace nacre::spectral {

/// Gives one of the CIE's, by its name in any letter case, at an arbitrary scale. Throws an InputError that lists the
/// names.
SpectralCurve standard_illuminant(std::string_view name);

}  // namespace nacre::spectral
