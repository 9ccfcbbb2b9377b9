#pragma once

#include "integrators/integrator.h"

namespace nacre {

/// Warns of what is rendered as the scene asks, but is unlikely to be what its author meant.
void warn_of_surprises(const Scene& scene, const Integrator& integrator, Diagnostics& diagnostics);

}  // namespace nacre
