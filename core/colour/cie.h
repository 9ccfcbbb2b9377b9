// The CIE 1931 observer and the D65 illuminant.
#pragma once

#include "core/colour/spectrum.h"
#include "core/math/vector.h"

namespace nacre::cie {

inline constexpr double shortest_wavelength = 360;
inline constexpr double longest_wavelength = 830;
/// The integral of the y matching function over nanometres, as Mitsuba takes it.
inline constexpr double luminance_integral = 106.75026;

/// The x, y and z matching functions.
Vec3d matching(double nanometres);
/// D65, scaled to a luminance of 1.
double daylight(double nanometres);

Spectrum xyz_to_rgb(const Vec3d& xyz);

}  // namespace nacre::cie
