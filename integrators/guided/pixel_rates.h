#pragma once

#include <span>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/film/film_layout.h"

namespace nacre {

/// What a few training paths through one pixel have shown.
struct PilotEstimate {
    int x = 0;
    int y = 0;
    Spectrum mean;
    /// This is that of one path.
    Spectrum variance;
    /// This is that of one path, in rays.
    float cost = 0;
};

/// A pixel's own few paths may have missed what those of its neighbours, near or far, have found. A rare caustic shows
/// in only a few pilots of the wide band that it covers.
struct PilotBlur {
    /// It is measured in the spacing of the pilots.
    int near_radius = 2;
    float far_share = 0.7f;
};

/// Gives for each pixel of the crop the logarithm to base 2 of how many paths a sample should be. Over the whole
/// picture a sample then costs about one path.
std::vector<int16_t> allot_paths(const Window& picture, const Window& crop, std::span<const PilotEstimate> pilots,
                                 PilotBlur blur = {});

}  // namespace nacre
