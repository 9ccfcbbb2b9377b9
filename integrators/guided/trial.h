#pragma once

#include <functional>
#include <optional>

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

    struct Outcome {
        double error = 0;
        /// These are counted for one path.
        double rays = 0;
    };

    /// Whether to share paths.
    struct Choice {
        bool reuses;
        /// This is how many times as efficient that is as not to share them. It is 1 where they were not raced.
        double gain;
        Outcome outcome;
    };

    static bool rules_out_reuse(const Scene& scene);
    /// The user may have settled the choice, which then needs only its outcome.
    Choice choose_reuse(const WorkerMaker& maker, std::optional<bool> settled = {}) const;
    /// Gives how many times as efficient a guide is as none. Reuse removes much of the error that a guide would, so
    /// both sides share their paths if that was the choice.
    double gain_from_guide(const WorkerMaker& guided, const Choice& unguided) const;

    /// Measures groups of pixels all over the picture, with reuse. Their variances are relative, so their means are 1.
    std::vector<PilotEstimate> pilots_with_reuse(const WorkerMaker& maker) const;

private:
    std::vector<PilotEstimate> trace(const WorkerMaker& maker, bool reuses, uint32_t groups,
                                     uint32_t paths_in_pixel) const;
    Outcome run(const WorkerMaker& maker, bool reuses) const;

    const wavefront::PackedScene& packed_;
    uint32_t key_;
    RoundStart& round_;
};

}  // namespace nacre
