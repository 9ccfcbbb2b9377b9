#include "integrators/wavefront/shadow_queue.h"

#include "core/medium/free_flight.h"

namespace nacre::wavefront {

void ShadowQueue::trace(const PackedScene& packed, const InteriorTable& interiors, CameraBatch& batch) {
    constexpr size_t packs = 64 / pack_size;
    std::array<Pending, packs> pending;
    std::array<RayPack, packs> rays;
    std::array<Obstacle, packs * pack_size> obstacles{};
    const size_t total = pending_.size();
    for (size_t first = 0; first < total; first += obstacles.size()) {
        const size_t count = std::min(obstacles.size(), total - first);
        for (size_t i = 0; i < count; i += pack_size) {
            Pending& own = pending[i / pack_size];
            pending_.gather(indices_from(first + i, total), own);
            rays[i / pack_size] = {own.origin, own.reach, own.direction, own.time,
                                   static_cast<uint32_t>(RayKind::shadow)};
        }
        packed.scene.geometry().find_obstacles(rays, std::span(obstacles).first(count));

        for (size_t i = 0; i < count; i += pack_size) {
            const Pending& own = pending[i / pack_size];
            const Uints met = Uints::generate([&](uint32_t lane) { return obstacles[i + lane]; });
            const auto is = [&](Obstacle obstacle) {
                return lanes_before(i, count) && met == static_cast<uint32_t>(obstacle);
            };
            SpectrumPack radiance = select(is(Obstacle::none), own.radiance, 0);
            if (packed.shadows.is_needed() && any(is(Obstacle::maybe_crossable) || packed.scene.nesting().is_used())) {
                const Passage passage = passages_[indices_from(first + i, total)];
                const auto wavelengths =
                    wavelengths_.size() > 0 ? wavelengths_[indices_from(first + i, total)] : spectral::WavelengthPack{};
                const auto rng_of = [&](uint32_t lane) { return passage.id[lane].rng(2 * passage.bounce[lane] + 1); };
                if (const Mask is_dimmed = is(Obstacle::none) && passage.interior != 0; any(is_dimmed)) {
                    const MediumPack medium = interiors.media(passage.interior, wavelengths);
                    radiance = radiance * media::FreeFlight<Floats>::decay(medium.sigma_t, own.reach);
                    (is_dimmed && medium.is_scalar != 0).for_each([&](uint32_t lane) {
                        Rng rng = rng_of(lane);
                        radiance.set(lane,
                                     radiance[lane] * packed.scene.transmittance(rays[i / pack_size][lane],
                                                                                 interiors[passage.interior[lane]], rng,
                                                                                 wavelengths[lane]));
                    });
                }
                is(Obstacle::maybe_crossable).for_each([&](uint32_t lane) {
                    const Ray ray = rays[i / pack_size][lane];
                    const LightSample light{
                        .direction = ray.direction,
                        .target = passage.has_target[lane] != 0 ? std::optional(passage.target[lane]) : std::nullopt};
                    arena_.reset();
                    Rng rng = rng_of(lane);
                    radiance.set(lane, own.radiance[lane] * packed.shadows.transmittance(
                                                                ray, light, interiors[passage.interior[lane]], rng,
                                                                arena_, batch.rays_traced, wavelengths[lane]));
                });
            }
            add_light(batch, own.slot, layers_.size() > 0 ? layers_[indices_from(first + i, total)] : 0, radiance);
        }
    }
    batch.rays_traced += total;
    pending_.clear();
    passages_.clear();
    wavelengths_.clear();
    layers_.clear();
}

}  // namespace nacre::wavefront
