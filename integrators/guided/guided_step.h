#pragma once

#include "integrators/guided/record.h"
#include "integrators/integrator.h"

namespace nacre {

/// A path tracer that follows a guide: where to scatter, which light to sample, and how many samples of each to take.
/// Whatever the guide says, the estimate is unbiased. With an empty guide it samples as `mis` does.
std::unique_ptr<Integrator::Worker> make_guided_worker(const Integrator::Settings& settings, const Scene& scene,
                                                       const Guide& guide, Recorder* recorder = nullptr);

}  // namespace nacre
