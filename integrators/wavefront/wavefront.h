#pragma once

#include "integrators/wavefront/glints.h"
#include "integrators/wavefront/medium_stage.h"
#include "integrators/wavefront/packed_scene.h"
#include "integrators/wavefront/path_reuse.h"
#include "integrators/wavefront/policy.h"
#include "integrators/wavefront/shadow_queue.h"

namespace nacre::wavefront {

/// Advances a wave of paths a bounce at a time, with one path in each lane of the vector registers. Its stages are:
/// refill from the camera, intersect, medium, sort by material, emission, shade, glints, and shadows. What has no
/// packed form is worked out for its own lanes alone.
class Wavefront final : public Integrator::Worker {
public:
    Wavefront(std::shared_ptr<const PackedScene> scene, std::unique_ptr<Policy> policy)
        : scene_(std::move(scene)),
          policy_(std::move(policy)),
          interiors_(*scene_),
          media_(*scene_, interiors_),
          reuse_(*scene_) {}

    void trace(CameraBatch& batch) override;

    const PackedScene& scene() const { return *scene_; }
    Sample4Pack draw(const SampleIdPack& ids, Uints set) const {
        return sampler_->draw(ids, CameraBatch::first_free_set + set);
    }

private:
    friend class Shading;

    /// A wave is refilled to this size, which keeps its queues in the L2 cache.
    static constexpr size_t wave_size = 1024;

    struct PathQueue {
        Rows<PathPack> paths;
        Rows<RayPack> rays;

        size_t size() const { return paths.size(); }
    };

    /// Returns the first camera ray that is left.
    size_t refill(size_t first);
    /// Only a scene that has media or priorities pays for them.
    template <bool Nests>
    void intersect();
    void sort_by_material();
    void arrive(Uints index, Mask wanted);
    void shade_in_media();

    std::shared_ptr<const PackedScene> scene_;
    std::unique_ptr<Policy> policy_;
    CameraBatch* batch_ = nullptr;
    std::optional<PackSampler> sampler_;
    InteriorTable interiors_;
    MediumStage media_;
    PathReuse reuse_;
    bool reuses_ = false;
    Arena arena_;

    PathQueue current_;
    PathQueue next_;
    ShadowQueue shadows_;
    GlintQueue glints_;
    // Each of these has an entry for each path of the current queue.
    Rows<IntersectionPack> intersections_;
    std::vector<uint32_t> sort_keys_;
    std::vector<uint32_t> order_;
};

}  // namespace nacre::wavefront
