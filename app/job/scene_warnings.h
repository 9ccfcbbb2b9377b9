#pragma once

#include "integrators/integrator.h"

namespace nacre {

/// Warns of what is rendered as the scene asks, but is unlikely to be what its author meant.
void warn_of_surprises(const Scene& scene, const Integrator& integrator, Diagnostics& diagnostics);

/// For a checkpoint from before revision 2: warns of each curve whose colour may have been corrected since.
void warn_of_corrected_curves(const SceneDescription& description, Diagnostics& diagnostics);

}  // namespace nacre
