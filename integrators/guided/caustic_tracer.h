#pragma once

#include "integrators/bidirectional/light_tracing.h"
#include "integrators/wavefront/packed_scene.h"

namespace nacre::guiding {

/// Traces a path from a lamp for some of the rays of a batch, and splats just the light that paths from the camera
/// leave out under PackedScene::leaves_out_caustics.
class CausticTracer final : public Integrator::Worker {
public:
    /// A ray gets a path with this chance. For each splat, `rarities` gets the density of its path from the lamp, over
    /// that of the same path from the camera.
    CausticTracer(const wavefront::PackedScene& packed, float chance, std::vector<double>* rarities = nullptr);

    /// Names what keeps paths from the two ends of a scene from agreeing on its caustics. It is empty if nothing does.
    static std::string obstacle_in(const Scene& scene);

    void trace(CameraBatch& batch) override;

private:
    void trace_path(CameraBatch& batch, uint32_t slot);

    const wavefront::PackedScene& packed_;
    Integrator::Settings settings_;
    Tracer tracer_;
    float chance_;
    std::vector<double>* rarities_;
};

}  // namespace nacre::guiding
