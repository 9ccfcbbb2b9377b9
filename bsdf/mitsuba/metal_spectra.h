#pragma once

#include "bsdf/mitsuba/named_metals.h"
#include "core/colour/spectral_curve.h"

namespace nacre::spectral {

struct ComplexIndex {
    SpectralCurve eta;
    SpectralCurve k;
};

/// The metal must not be "none".
ComplexIndex index_of(const Metal& metal);

}  // namespace nacre::spectral
