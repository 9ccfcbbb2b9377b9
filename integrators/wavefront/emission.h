#pragma once

#include "integrators/wavefront/packed_scene.h"
#include "integrators/wavefront/policy.h"

namespace nacre::wavefront {

/// Adds the light that paths have run into, at surfaces that emit or in the sky, as the policy weighs it.
void add_emitted_light(const CameraBatch& batch, const PackedScene& packed, const Policy& policy, const PathPack& paths,
                       const IntersectionPack& found, Mask emits, Mask escaped);

}  // namespace nacre::wavefront
