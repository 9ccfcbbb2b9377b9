#pragma once

#include <string_view>

#include "core/colour/spectrum.h"

namespace nacre {

struct Metal {
    std::string_view name;
    Spectrum eta;
    Spectrum k;
};

/// Takes Mitsuba's name for it, in any letter case. Throws an InputError with the nearest name.
const Metal& find_metal(std::string_view name);

}  // namespace nacre
