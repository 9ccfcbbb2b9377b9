// Follows the paths of a batch a bounce at a time, with one path in each lane of the vector registers. What has no
// packed form (a material, a light, a shape) is worked out for its lane alone.

#include "integrators/guided/guided_tracer.h"
#include "integrators/guided/simd/arrivals.h"
#include "integrators/guided/simd/lighting.h"
#include "integrators/guided/simd/scattering.h"

namespace nacre {
namespace {

PathPack from_camera(const CameraBatch& batch, size_t first) {
    const Uints slot = min(lane_numbers() + static_cast<uint32_t>(first), static_cast<uint32_t>(batch.rays.size() - 1));
    const auto ray = [&](uint32_t lane) -> const Ray& { return batch.rays[slot[lane]]; };
    static_assert(offsetof(Ray, reach) == offsetof(Ray, direction) + sizeof(Vec3));
    const Columns start = gather_quads([&](uint32_t lane) { return quad_at(&ray(lane).origin); });
    const Columns aim = gather_quads([&](uint32_t lane) { return quad_at(&ray(lane).direction); });
    return {.ray = {{start[0], start[1], start[2]},
                    aim[3],
                    {aim[0], aim[1], aim[2]},
                    Floats::generate([&](uint32_t lane) { return ray(lane).time; }),
                    Uints::generate([&](uint32_t lane) { return ray(lane).kind; })},
            .throughput = SpectrumPack::all(1),
            .eta = 1,
            .segments = 1,
            .slot = slot,
            .id = {Uints::generate([&](uint32_t lane) { return batch.ids[slot[lane]].key; }),
                   Uints::generate([&](uint32_t lane) { return batch.ids[slot[lane]].index; })}};
}

class PackedTracer final : public GuidedTracers::Tracer {
public:
    PackedTracer(const PackedScene& packed, const Guide& guide) : packed_(packed), guide_(guide) {}

    void trace_into(CameraBatch& batch, Recorder* recorder) override {
        if (packed_.settings.most_segments() == 0) return;
        Bounce bounce{packed_, guide_.cells.empty() ? std::span(&packed_.blank_cell, 1) : guide_.cells, batch,
                      PackSampler(batch.sampler), recorder};
        for (size_t paths = batch.rays.size(); paths > 0; paths = current_.rows.size(), ++bounce.number) {
            next_.rows.clear();
            next_.interiors.clear();
            for (size_t first = 0; first < paths; first += group_size) {
                const auto count = static_cast<uint32_t>(std::min<size_t>(group_size, paths - first));
                load_group(bounce, first, count);
                arrivals_.advance(bounce, guide_, group_, count);
                sample_lights(bounce, group_, shadows_);
                scatter_rays(bounce, group_, next_);
            }
            shadows_.trace(bounce);
            std::swap(current_, next_);
        }
    }

private:
    void load_group(const Bounce& bounce, size_t first, uint32_t count) {
        for (uint32_t member = 0; member < count; member += pack_size) {
            PathPack& paths = group_.paths[member / pack_size];
            if (bounce.number == 0) {
                paths = from_camera(bounce.batch, first + member);
            } else {
                current_.rows.gather(current_.rows.run_from(first + member), paths);
            }
        }
        const Nesting& nesting = packed_.scene.nesting();
        for (uint32_t member = 0; member < count && nesting.is_used(); ++member) {
            group_.singles[member].interior = bounce.number == 0 ? nesting.at_camera(bounce.batch.rays[first + member])
                                                                 : current_.interiors[first + member];
        }
    }

    const PackedScene& packed_;
    const Guide& guide_;
    PathQueue current_;
    PathQueue next_;
    Group group_{};
    Arrivals arrivals_{};
    ShadowQueue shadows_;
};

}  // namespace

GuidedTracers::GuidedTracers(const Scene& scene, const Integrator::Settings& settings)
    : scene_(std::make_unique<PackedScene>(scene, settings)) {}

GuidedTracers::~GuidedTracers() = default;

std::unique_ptr<GuidedTracers::Tracer> GuidedTracers::make(const Guide& guide) const {
    return std::make_unique<PackedTracer>(*scene_, guide);
}

}  // namespace nacre
