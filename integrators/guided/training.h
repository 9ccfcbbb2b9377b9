#pragma once

#include "integrators/guided/guide.h"
#include "integrators/session.h"

namespace nacre {

/// Traces this many paths under the guide, and returns the guide that they teach; empty if the run is stopped
/// meanwhile. The result depends on `key`, and not on the threads.
std::optional<Guide> train(const Scene& scene, const Integrator::Settings& settings, const Guide& guide, uint32_t paths,
                           uint32_t key, RoundStart& round);

}  // namespace nacre
