#include "integrators/guided/simd/emission.h"

#include "core/sampling/power_heuristic.h"

namespace nacre {
namespace {

/// For any light but the packed sky.
Spectrum weighed(const Bounce& bounce, const PathPack& paths, uint32_t lane, const EmitterHit& emitter) {
    if (!(paths.scatter_pdf[lane] > 0)) return emitter.radiance;
    const Scene& scene = bounce.packed.scene;
    const uint32_t part = emitter.part();
    const auto group = scene.lights().group_of(emitter.source, part);
    if (!group) return emitter.radiance;
    const Anchor from{lane_of(paths.from, lane), lane_of(paths.from_normal, lane)};
    const float chance = bounce.cells[paths.from_cell[lane]].groups.probability(*group) *
                         scene.lights().probability_in_group(from, emitter.source, part);
    return emitter.radiance *
           power_heuristic(paths.scatter_pdf[lane], chance * scene.sampling_pdf(from, emitter, paths.ray.time[lane]));
}

SpectrumPack packed_sky(const Bounce& bounce, const PathPack& paths, Mask wanted) {
    const PackedSky::View view = bounce.packed.sky->look(paths.ray.direction);
    Floats chance = 0;
    wanted.for_each([&](uint32_t lane) {
        const Cell& cell = bounce.cells[paths.from_cell[lane]];
        chance.set(lane, cell.groups.probability(bounce.packed.sky_group) *
                             (cell.warps_sky != 0 ? cell.sky.density(SkyWarp::part_of(view.numbers[lane])) : 1));
    });
    const Floats weight = select(paths.scatter_pdf > 0, power_heuristic(paths.scatter_pdf, chance * view.pdf), 1);
    return select(wanted, view.radiance * weight, SpectrumPack::all(0));
}

}  // namespace

Spectrum glow_of(const Bounce& bounce, const PathPack& paths, uint32_t lane, const Surface& surface) {
    Spectrum glow;
    bounce.packed.scene.visit_emitter(surface, lane_of(paths.ray.direction, lane),
                                      [&](const EmitterHit& emitter) { glow = weighed(bounce, paths, lane, emitter); });
    return glow;
}

SpectrumPack sky_of(const Bounce& bounce, const PathPack& paths, Mask escaped) {
    // The camera may see another background, or none.
    const Mask is_packed = escaped & Mask::all(bounce.packed.sky.has_value()) & !paths.ray.is(RayKind::camera);
    SpectrumPack light = is_packed.any() ? packed_sky(bounce, paths, is_packed) : SpectrumPack::all(0);
    (escaped & !is_packed).for_each([&](uint32_t lane) {
        Spectrum sum;
        bounce.packed.scene.visit_environments(
            paths.ray[lane], [&](const EmitterHit& emitter) { sum += weighed(bounce, paths, lane, emitter); });
        light.set(lane, sum);
    });
    return light;
}

}  // namespace nacre
