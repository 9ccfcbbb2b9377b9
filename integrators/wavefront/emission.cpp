#include "integrators/wavefront/emission.h"

namespace nacre::wavefront {
namespace {

/// Gathers one light in each lane, and then weighs them together.
class Gathering {
public:
    Gathering(const PackedScene& packed, const Policy& policy, const PathPack& paths, const RayPack& rays)
        : packed_(packed), policy_(policy), paths_(paths), rays_(rays) {}

    void add_sky(Mask lanes) {
        const PackedSky::View view = packed_.lights.sky()->look(rays_.direction);
        emitters_ = {packed_.lights.sky_group(), view.pdf, view.numbers};
        radiance_ = select(lanes, packed_.lights.sky()->lifted(view.radiance, paths_.wavelengths), 0);
        held_ = lanes;
        has_rival_ = lanes && paths_.previous.scatter_pdf > 0;
    }

    void add(uint32_t lane, const EmitterHit& emitter) {
        // A ray sees every environment at once.
        if (held_[lane]) weigh();
        held_.set(lane, true);
        radiance_.set(lane, emitter.radiance);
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

    /// Returns the sum so far.
    const SpectrumPack& weigh() {
        if (any(has_rival_)) {
            emitters_.group = select(has_rival_, emitters_.group, emitters_.group[has_rival_.first()]);
            radiance_ = radiance_ * select(has_rival_, policy_.emission_weight(paths_, emitters_), 1);
        }
        sum_ = sum_ + std::exchange(radiance_, 0);
        held_ = has_rival_ = false;
        return sum_;
    }

private:
    const PackedScene& packed_;
    const Policy& policy_;
    const PathPack& paths_;
    const RayPack& rays_;
    SpectrumPack sum_;
    SpectrumPack radiance_;
    EmitterPack emitters_;
    Mask held_;
    Mask has_rival_;
};

}  // namespace

SpectrumPack emitted_light(const PackedScene& packed, const Policy& policy, const PathPack& paths,
                           const IntersectionPack& found, Mask emits, Mask escaped) {
    const Scene& scene = packed.scene;
    Gathering light(packed, policy, paths, found.ray);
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
    return light.weigh();
}

}  // namespace nacre::wavefront
