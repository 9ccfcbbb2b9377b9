#pragma once

#include "integrators/guided/simd/shadow_queue.h"
#include "integrators/guided/simd/visits.h"

namespace nacre {

/// Takes a group's light samples, from the groups of lamps and the parts of the sky that its cells have learned to
/// favour, and queues their shadow rays.
void sample_lights(const Bounce& bounce, const Group& group, ShadowQueue& shadows);

}  // namespace nacre
