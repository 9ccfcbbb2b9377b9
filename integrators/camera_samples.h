#pragma once

#include "core/camera/camera.h"
#include "core/schedule/shard.h"
#include "integrators/scene.h"
#include "integrators/session.h"

namespace nacre {

/// The camera's rays for a block of samples in each pixel of a window. A pixel's samples lie together, so that a packet
/// of them takes almost one way through the tree.
struct CameraSamples {
    std::vector<SampleId> ids;
    std::vector<Ray> rays;
    /// The pixel filter's.
    std::vector<float> weights;

    /// `instant` is the time of all the rays, if they share one.
    void generate(const Scene& scene, const Window& window, SampleBlock block, const RenderIdentity& identity = {},
                  std::optional<float> instant = {});

private:
    std::vector<Sample4> numbers_;
};

}  // namespace nacre
