#pragma once

#include "core/texture/image.h"

// FLIP, the difference that a viewer perceives on flipping between two pictures, from 0 to 1 at each pixel. The viewer
// is the papers' default: 0.7 m from a monitor that is as wide, with 3840 pixels. Pictures are linear, and of one size.

namespace nacre {

/// For values from 0 to 1 (Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images").
Picture flip_of_displayed(const Picture& picture, const Picture& reference);

/// The largest over the exposures that the reference calls for (Andersson et al. 2021, "Visualizing Errors in Rendered
/// High Dynamic Range Images").
Picture flip_of_radiance(const Picture& picture, const Picture& reference);

}  // namespace nacre
