#pragma once

#include <span>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/film/film_layout.h"

namespace nacre {

/// What a few training paths through one pixel have shown.
struct Sounding {
    int x = 0;
    int y = 0;
    Spectrum mean;
    /// Of one path.
    Spectrum variance;
    /// Of one path, in rays.
    float cost = 0;
};

/// For each pixel of the crop, the logarithm to base 2 of how many paths a sample should be. On average a sample then
/// costs about one path.
std::vector<int16_t> allot_paths(const Window& crop, std::span<const Sounding> soundings);

}  // namespace nacre
