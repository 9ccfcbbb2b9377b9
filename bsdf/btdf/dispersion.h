#pragma once

#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/declared_material.h"

namespace nacre::spectral {

/// Makes an index, which is that for yellow light, follow Cauchy's formula with this Abbe number.
void disperse(float& index, float abbe, const Preparation& preparation);

/// The parameters of glass whose index may vary with the wavelength.
struct DispersiveSettings : DielectricSettings {
    float abbe = 0;
    std::string_view glass;

    void declare(Parameters& parameters);
    void prepare(const Preparation& preparation);
};

}  // namespace nacre::spectral
