#pragma once

#include "bsdf/btdf/null_btdf.h"
#include "integrators/path/path_tracer.h"
#include "integrators/transmittance.h"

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
    /// The count includes the one being traced.
    uint32_t segments = 1;
    /// Its camera sample's place in the batch.
    uint32_t slot = 0;
    /// Roulette::count_lossless keeps this.
    uint32_t lossless_bounces = 0;
    spectral::Wavelengths wavelengths;
};

/// Runs a PathTracer's scalar `step` over the paths of a batch, a bounce at a time, so that their rays are traced in
/// packets. The work that every step needs is done in stages too: one path's is a long chain of roots, divisions and
/// cache misses, and a short loop lets the processor overlap several chains. The built-in path tracers use the
/// wavefront instead, which draws the same samples.
class Wave final : public Integrator::Worker {
public:
    /// Paths that go through the stages together: few enough to stay in the L1 cache.
    static constexpr size_t group_size = 64;

    Wave(const PathTracer& tracer, const Scene& scene);

    void trace(CameraBatch& batch) override;

    /// From now on, adds the time that packets of rays take to `seconds`.
    void time_traversal(double& seconds) { traversal_seconds_ = &seconds; }

private:
    friend class PathVertex;

    /// Light that counts if its shadow ray gets through.
    struct PendingLight {
        Spectrum radiance;
        uint32_t slot;
        uint32_t layer;
    };

    /// A light that was chosen for a vertex, and a sample of it.
    struct ChosenLight {
        std::optional<LightSample> sample;
        float probability;
        bool is_delta;
        uint32_t layer;
    };

    void draw_samples(uint32_t bounce);
    const Sample4& random(uint32_t set, size_t index) const { return samples_[set * paths_.size() + index]; }
    bool at_depth_limit(size_t index) const { return paths_[index].segments >= rules_.most_segments; }
    // The stages, over the group of paths from `first` to `last`.
    void describe_hits(size_t first, size_t last);
    void read_materials(size_t first, size_t last);
    void choose_lights(size_t first, size_t last);
    /// Runs the step on every path, and closes the gaps that the ended ones leave.
    void step_paths(uint32_t bounce);
    void log_arrival(size_t index) const;

    void grow_shadows();
    void trace_shadows(uint32_t bounce);

    const PathTracer& tracer_;
    const Scene& scene_;
    PathRules rules_;
    ShadowTracer shadows_;
    /// Whether a blocked shadow ray needs a closer look.
    bool shadows_may_pass_;
    bool nests_;
    CameraBatch* batch_ = nullptr;
    double* traversal_seconds_ = nullptr;
    Arena arena_;

    // One entry for each live path.
    std::vector<Path> paths_;
    std::vector<SampleId> ids_;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    /// Only where the scene has nesting.
    std::vector<Interior> interiors_;
    /// The bounce's sets, one after another: that for scattering, then one for each light sample.
    std::vector<Sample4> samples_;

    // One entry for each path of the group.
    std::array<Surface, group_size> surfaces_;
    /// The BSDF is null where the path ends.
    std::array<Scene::Interaction, group_size> interactions_{};
    /// As many for each as there are light samples.
    std::vector<ChosenLight> chosen_;

    // One entry for each shadow ray of this bounce, and spare ones.
    size_t shadow_count_ = 0;
    std::vector<Ray> shadow_rays_;
    std::vector<PendingLight> pending_;
    std::vector<Obstacle> obstacles_;
    /// Only where shadows may pass.
    std::vector<LightSample> light_samples_;
    std::vector<Interior> shadow_interiors_;
    std::vector<SampleId> shadow_ids_;
};

}  // namespace nacre
