#pragma once

#include <vector>

#include "core/colour/spectrum.h"

namespace nacre {

/// A function of wavelength as a scene file gives it.
struct SpectralCurve {
    struct Point {
        double nanometres;
        double value;
    };

    /// They are in rising order. The curve is linear between them, and zero outside.
    std::vector<Point> points;
    /// The value at every wavelength, where there are no points.
    double uniform = 0;

    /// The colour of a surface with this reflectance under daylight (D65), so that a flat curve is grey.
    Spectrum as_reflectance() const;
    /// The colour of light with this spectral power. A flat curve is slightly red.
    Spectrum as_emission() const;
};

}  // namespace nacre
