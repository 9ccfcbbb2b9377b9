#pragma once

#include "integrators/guided/guide.h"
#include "integrators/session.h"
#include "integrators/wavefront/packed_scene.h"

namespace nacre {

struct TrainingResult {
    /// It has no cells if it would not repay its own time.
    Guide guide;
    /// For each pixel of the crop, this is the logarithm to base 2 of the paths in a sample.
    std::vector<int16_t> log2_paths;
};

/// Traces paths that follow `guide` and go into no picture, and learns from them. They cover the whole picture, so
/// the result depends on `key`, and on neither the crop nor the threads. It is empty if the round is stopped. A first
/// guide is given up after a quarter of the paths, if its fit and its trial promise little.
std::optional<TrainingResult> train(const std::shared_ptr<const wavefront::PackedScene>& packed, Guide guide,
                                    uint32_t paths, uint32_t key, RoundStart& round,
                                    const std::function<double(const Guide&)>& gain_in_trial);

}  // namespace nacre
