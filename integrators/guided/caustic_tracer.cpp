#include "integrators/guided/caustic_tracer.h"

#include <utility>

namespace nacre::guiding {

using namespace bidirectional;
using wavefront::PackedScene;

CausticTracer::CausticTracer(const PackedScene& packed, float chance, std::vector<double>* rarities)
    : packed_(packed),
      settings_{.max_depth = static_cast<int>(packed.rules.most_segments),
                .transparent_shadows = packed.rules.transparent_shadows},
      tracer_(packed.scene, settings_),
      chance_(chance),
      rarities_(rarities) {}

std::string CausticTracer::obstacle_in(const Scene& scene) {
    const Camera& camera = scene.camera();
    if (!camera.can_be_connected() || camera.culls() || camera.meter_gain()) return "this sensor";
    if (!scene.media().empty()) return "a medium";
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
        if (!scene.geometry().visibility(shape).is_complete() ||
            scene.geometry().items()[shape].shape->settings().cull_back_faces)
            return "a shape that some rays do not see";
    }
    const auto one_way = find_one_way(scene);
    return one_way ? one_way->description : "";
}

void CausticTracer::trace(CameraBatch& batch) {
    for (uint32_t slot = 0; slot < batch.ids.size(); ++slot) trace_path(batch, slot);
    batch.rays_traced += std::exchange(tracer_.rays, 0);
}

void CausticTracer::trace_path(CameraBatch& batch, uint32_t slot) {
    const Scene& scene = packed_.scene;
    const auto draw = [&](uint32_t set) {
        return batch.sampler.draw_one(batch.ids[slot], CameraBatch::first_free_set + set);
    };
    const Sample4 start = draw(1);
    if (start.third >= chance_) return;
    tracer_.start_sample(batch.ids[slot], batch.rays[slot].time, batch.wavelengths_of(slot));
    const auto emission =
        Emission::sample(scene.lights(), scene.bounds(), draw(0), start.pair, tracer_.time, tracer_.wavelengths);
    if (!emission || emission->is_distant() || !emission->can_be_hit()) return;

    Walk walk = Walk::from_light(tracer_, *emission);
    const WalkVertex& at = walk.vertex();
    MisSums leaving;
    for (uint32_t bounce = 1; at.segments < settings_.most_segments() && walk.advance(); ++bounce) {
        const bool is_matte = (packed_.binding_of(at.surface.shape_index) & PackedScene::has_diffuse_lobe) != 0;
        const MisSums mis = rarities_ != nullptr ? sums_on_arrival(scene, *emission, walk, leaving) : MisSums{};
        if (is_matte && at.segments > 1 && at.is_smooth() && at.cosine(at.back) > 0) {
            if (const auto found = splat_of(tracer_, {*emission, at, mis}, draw(2 * bounce + 1))) {
                const auto [x, y, value] = found->splat;
                add_splat(batch, slot, scene.layers().of_source(emission->source()), {x, y, value / chance_});
                if (rarities_ != nullptr) rarities_->resize(batch.splats.size(), 1 / std::sqrt(found->rivals));
            }
        }
        if (is_matte && !has(at.bsdf->lobes(), Lobe::delta)) return;
        const auto step = walk.scatter(draw(2 * bounce));
        if (!step || (is_matte && !step->sample.is_delta())) break;
        // The only rivals are a light sample and a hit on the lamp, so the term for a connection here is dropped.
        if (rarities_ != nullptr && !step->crossed)
            leaving = {0, mis.scattered(at, step->sample, Transport::radiance).d_vc};
    }
    if (walk.is_broken()) batch.add(slot, 0, std::numeric_limits<float>::quiet_NaN());
}

}  // namespace nacre::guiding
