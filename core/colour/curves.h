// From the curves that scenes give to those that paths read.
#pragma once

#include <functional>

#include "core/colour/spectral_curve.h"
#include "core/colour/wavelengths.h"
#include "core/math/vector.h"

namespace nacre::spectral {

/// Samples a function of nanometres across the visible range.
SpectralCurve tabulate(const std::function<double(double)>& function, int step = 1);

SpectralCurve scaled(SpectralCurve curve, double factor);

/// Keeps its end values past its ends, as an index must.
SpectralCurve extended(SpectralCurve curve);

/// Keeps what bears on the visible range.
Curve curve_of(const SpectralCurve& given);

SpectralCurve points_of(const Curve& curve);

/// Gives the wavelengths between which the curves and the CIE's tables are all linear, a nanometre apart at most.
std::vector<float> knots_of(std::span<const Curve* const> curves);

/// Gives the CIE's X, Y and Z of light with this spectrum, times a smooth one if it is given. It misses no line,
/// however narrow.
Vec3d xyz_of(const Curve& curve, const std::function<double(double)>& light = {});

/// Gives Planck's law, in watts for each square metre, steradian and nanometre.
double planck(double nanometres, double kelvin);

}  // namespace nacre::spectral
