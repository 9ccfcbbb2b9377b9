#pragma once

#include "integrators/guided/guided_tracer.h"
#include "integrators/session.h"

namespace nacre {

struct Lesson {
    Guide guide;
    /// As an Allotment has them.
    std::vector<int16_t> doublings;
};

/// Traces paths that follow `guide` and go into no picture, and learns from them. The result depends on `key`, and not
/// on the threads. Empty if the round is stopped.
std::optional<Lesson> train(const Scene& scene, const GuidedTracers& tracers, Guide guide, uint32_t paths, uint32_t key,
                            RoundStart& round);

}  // namespace nacre
