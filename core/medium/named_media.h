#pragma once

#include <string_view>

#include "core/colour/spectrum.h"

namespace nacre::media {

/// A material that Jensen et al. measured (2001, "A Practical Model for Subsurface Light Transport", figure 5).
struct NamedMedium {
    std::string_view name;
    /// These are per millimetre. The scattering is the reduced one, which goes with an isotropic phase function.
    Spectrum sigma_s;
    Spectrum sigma_a;
    float ior;
};

/// Takes any letter case. Throws an InputError that lists the names.
const NamedMedium& named_medium(std::string_view name);

}  // namespace nacre::media
