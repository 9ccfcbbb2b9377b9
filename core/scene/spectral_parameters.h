// What becomes of a curve that a scene gives for a parameter.
#pragma once

#include "core/colour/curves.h"
#include "core/scene/parameters.h"

namespace nacre::spectral {

inline constexpr const char* dispersion_in_rgb =
    "it has dispersion, which RGB cannot show; a render with --spectral does";

/// Tells how a colour of this parameter is lifted. `typical` is its value, or its texture's mean.
SpectrumType type_of(const Parameter& parameter, Spectrum typical);

/// Tells whether a curve here would make wavelengths part.
bool is_index(const Parameter& parameter);

/// Gives what is likely to be a mistake in the curve, or nothing.
std::string fault_of(const SpectralCurve& curve, const Parameter& parameter, bool is_spectral);

/// Brings the curve into the range. `fault` then says what it was, unless rounding explains it.
SpectralCurve clamped(SpectralCurve curve, const Range& range, std::string& fault);

}  // namespace nacre::spectral
