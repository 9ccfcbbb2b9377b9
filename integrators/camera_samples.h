#pragma once

#include "core/camera/camera.h"
#include "core/schedule/shard.h"
#include "integrators/scene.h"

namespace nacre {

/// Some of one pixel's camera rays.
struct PixelSamples {
    int x;
    int y;
    uint32_t key;
    SampleBlock block;
};

/// The camera's rays for some pixels. A pixel's rays lie together, so that a packet of them takes almost one way
/// through the tree.
struct CameraSamples {
    std::vector<SampleId> ids;
    std::vector<Ray> rays;
    /// The pixel filter's.
    std::vector<float> weights;

    /// `instant` is the time of all the rays, if they share one.
    void generate(const Scene& scene, std::span<const PixelSamples> pixels, std::optional<float> instant = {});

private:
    std::vector<Sample4> numbers_;
};

}  // namespace nacre
