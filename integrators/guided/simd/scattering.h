#pragma once

#include "integrators/guided/simd/visits.h"

namespace nacre {

/// Draws a group's scattered rays, each from its cell's lobes or from the BSDF, and queues their paths.
void scatter_rays(const Bounce& bounce, const Group& group, PathQueue& next);

}  // namespace nacre
