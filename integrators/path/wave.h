#pragma once

#include "integrators/path/path_tracer.h"

namespace nacre {

/// What a path carries from one vertex to the next.
struct Path {
    Spectrum throughput = 1;
    /// The last point at which it scattered.
    Anchor scattered_at;
    /// The density of its direction from there; 0 from the camera or a delta lobe.
    float scatter_pdf = 0;
    /// The index of refraction here, relative to that at the camera.
    float eta = 1;
    /// Including the one being traced.
    uint32_t segments = 1;
    /// Its camera sample's place in the batch. Several paths may share one.
    uint32_t slot = 0;
    /// The kind of ray that the environment takes it for: a camera ray, until it first changes direction.
    RayKind seen_as = RayKind::camera;
};

/// The paths of a batch, advanced together a bounce at a time, so that their rays are traced in packets and their
/// random numbers are drawn in vectorised loops. Only the step in between is scalar.
class Wave final : public Integrator::Worker {
public:
    Wave(const PathTracer& tracer, const Scene& scene);

    void trace(CameraBatch& batch) override;

private:
    friend class PathVertex;

    /// Light that counts if its shadow ray gets through.
    struct PendingLight {
        Spectrum radiance;
        uint32_t slot;
    };

    void draw_samples(uint32_t bounce);
    /// Runs the step on every path, and closes the gaps that the ended ones leave.
    void step_paths(uint32_t bounce);
    void trace_shadows(uint32_t bounce);

    const PathTracer& tracer_;
    const Scene& scene_;
    PathRules rules_;
    /// Whether a blocked shadow ray needs a closer look.
    bool shadows_may_pass_;
    CameraBatch* batch_ = nullptr;
    Arena arena_;

    // One entry for each live path.
    std::vector<Path> paths_;
    std::vector<SampleId> ids_;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    /// The bounce's sets, one after another: that for scattering, then one for each light sample.
    std::vector<Sample4> samples_;

    // One entry for each shadow ray of this bounce.
    std::vector<Ray> shadow_rays_;
    std::vector<PendingLight> pending_;
    std::vector<uint8_t> blocked_;
    /// Only where shadows may pass.
    std::vector<LightSample> light_samples_;
};

}  // namespace nacre
