#include "integrators/wavefront/emission.h"

namespace nacre::wavefront {
namespace {

/// Gathers one light in each lane, and then weighs them together.
class Gathering {
public:
    Gathering(const CameraBatch& batch, const PackedScene& packed, const Policy& policy, const PathPack& paths,
              const RayPack& rays)
        : batch_(batch), packed_(packed), policy_(policy), paths_(paths), rays_(rays) {}

    void add_sky(Mask lanes) {
        const PackedSky::View view = packed_.lights.sky()->look(rays_.direction);
        emitters_ = {packed_.lights.sky_group(), view.pdf, view.numbers};
        radiance_ = select(lanes, packed_.lights.sky()->lifted(view.radiance, paths_.wavelengths), 0);
        layers_ = packed_.scene.layers().of_source(packed_.lights.sky_source());
        held_ = lanes;
        has_rival_ = lanes && paths_.previous.scatter_pdf > 0;
    }

    void add(uint32_t lane, const EmitterHit& emitter) {
        // A ray sees every environment at once.
        if (held_[lane]) weigh();
        held_.set(lane, true);
        radiance_.set(lane, emitter.radiance);
        layers_.set(lane, emitter.layer);
        if (!(paths_.previous.scatter_pdf[lane] > 0)) return;
        const Scene& scene = packed_.scene;
        const uint32_t part = emitter.part();
        const auto group = scene.lights().group_of(emitter.source, part);
        if (!group) return;
        const Anchor from{lane_of(paths_.previous.position, lane), lane_of(paths_.previous.normal, lane)};
        has_rival_.set(lane, true);
        emitters_.group.set(lane, *group);
        emitters_.pdf.set(lane, scene.lights().probability_in_group(from, emitter.source, part) *
                                    scene.sampling_pdf(from, emitter, rays_.time[lane]));
    }

    /// Adds what it holds to the batch.
    void weigh() {
        if (any(has_rival_)) {
            emitters_.group = select(has_rival_, emitters_.group, emitters_.group[has_rival_.first()]);
            radiance_ = radiance_ * select(has_rival_, policy_.emission_weight(paths_, emitters_), 1);
        }
        add_light(batch_, paths_.slot, layers_, select(radiance_.is_black(), 0, paths_.throughput * radiance_));
        radiance_ = 0;
        held_ = has_rival_ = false;
    }

private:
    const CameraBatch& batch_;
    const PackedScene& packed_;
    const Policy& policy_;
    const PathPack& paths_;
    const RayPack& rays_;
    Uints layers_ = 0;
    SpectrumPack radiance_;
    EmitterPack emitters_;
    Mask held_;
    Mask has_rival_;
};

}  // namespace

void add_emitted_light(const CameraBatch& batch, const PackedScene& packed, const Policy& policy, const PathPack& paths,
                       const IntersectionPack& found, Mask emits, Mask escaped) {
    const Scene& scene = packed.scene;
    Gathering light(batch, packed, policy, paths, found.ray);
    const Mask sees_sky =
        escaped && packed.lights.sky() != nullptr && (packed.camera_sees_sky || !found.ray.is(RayKind::camera));
    if (any(sees_sky)) light.add_sky(sees_sky);
    (escaped && !sees_sky).for_each([&](uint32_t lane) {
        scene.visit_environments(
            found.ray[lane], [&](const EmitterHit& emitter) { light.add(lane, emitter); }, paths.wavelengths[lane]);
    });
    emits.for_each([&](uint32_t lane) {
        const Ray ray = found.ray[lane];
        Surface surface;
        scene.geometry().describe(ray, found.hit[lane], surface);
        surface.wavelengths = paths.wavelengths[lane];
        scene.visit_emitter(surface, ray.direction, [&](const EmitterHit& emitter) { light.add(lane, emitter); });
    });
    light.weigh();
}

}  // namespace nacre::wavefront
