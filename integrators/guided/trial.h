#pragma once

#include <functional>

#include "integrators/guided/pixel_rates.h"
#include "integrators/session.h"
#include "integrators/wavefront/packed_scene.h"

namespace nacre {

/// A short race between ways to render a scene, on a few groups of pixels. Its cost is counted in rays, since a time
/// would not repeat.
class Trial {
public:
    using WorkerMaker = std::function<std::unique_ptr<Integrator::Worker>()>;

    Trial(const wavefront::PackedScene& packed, uint32_t key, RoundStart& round)
        : packed_(packed), key_(key), round_(round) {}

    /// Reuse must gain this much to be taken, since shared noise is blotchy.
    static constexpr double least_gain = 1.2;

    // These give how many times as efficient a guide is as none, and path reuse as none.
    double gain_from_guide(const WorkerMaker& guided, const WorkerMaker& unguided) const;
    double gain_from_reuse(const WorkerMaker& maker) const;

    /// Measures groups of pixels all over the picture, with reuse. Their variances are relative, so their means are 1.
    std::vector<PilotEstimate> pilots_with_reuse(const WorkerMaker& maker) const;

private:
    struct Outcome {
        double error = 0;
        /// These are counted for one path.
        double rays = 0;
    };

    std::vector<PilotEstimate> trace(const WorkerMaker& maker, bool reuses, uint32_t groups,
                                     uint32_t paths_in_pixel) const;
    Outcome run(const WorkerMaker& maker, bool reuses) const;

    const wavefront::PackedScene& packed_;
    uint32_t key_;
    RoundStart& round_;
};

}  // namespace nacre
