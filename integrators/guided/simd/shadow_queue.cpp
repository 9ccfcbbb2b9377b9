#include "integrators/guided/simd/shadow_queue.h"

namespace nacre {

void ShadowQueue::trace(const Bounce& bounce) {
    const Scene& scene = bounce.packed.scene;
    std::array<RayPack, packs_in_group> rays;
    std::array<Obstacle, group_size> obstacles{};
    for (size_t first = 0; first < pending_.size(); first += group_size) {
        const auto count = static_cast<uint32_t>(std::min<size_t>(group_size, pending_.size() - first));
        for (uint32_t member = 0; member < count; member += pack_size) {
            const Pending pending = pending_[pending_.run_from(first + member)];
            rays[member / pack_size] = {pending.origin, pending.reach, pending.direction, pending.time,
                                        static_cast<uint32_t>(RayKind::shadow)};
        }
        scene.geometry().find_obstacles(rays, std::span(obstacles).first(count));
        for (uint32_t member = 0; member < count; member += pack_size) {
            const Pending pending = pending_[pending_.run_from(first + member)];
            const Uints met = Uints::generate([&](uint32_t lane) { return obstacles[member + lane]; });
            const Mask is_clear = met == static_cast<uint32_t>(Obstacle::none);
            const Mask may_cross =
                Mask::all(bounce.packed.shadows.is_needed()) & (met != static_cast<uint32_t>(Obstacle::opaque));
            const Mask is_open = lanes_before(member, count) & (is_clear | may_cross);
            SpectrumPack radiance = select(is_open, pending.radiance, SpectrumPack::all(0));
            if (bounce.packed.shadows.is_needed()) {
                const Mask is_dimmed = (!is_clear) | Mask::all(scene.nesting().is_used());
                (is_open & is_dimmed).for_each([&](uint32_t lane) {
                    radiance.set(
                        lane, radiance[lane] * share_through(bounce, first + member + lane,
                                                             rays[member / pack_size][lane], obstacles[member + lane]));
                });
            }
            add_to(bounce.batch.radiance, pending.slot, radiance);
        }
    }
    bounce.batch.rays_traced += pending_.size();
    pending_.clear();
    crossings_.clear();
    interiors_.clear();
}

Spectrum ShadowQueue::share_through(const Bounce& bounce, uint32_t index, const Ray& ray, Obstacle obstacle) {
    const Interior interior = interiors_.empty() ? Interior() : interiors_[index];
    if (obstacle == Obstacle::none) return interior.transmittance(ray.reach);
    const Crossing crossing = crossings_[index];
    const LightSample light{.direction = ray.direction,
                            .target = crossing.has_target[0] ? std::optional(crossing.target[0]) : std::nullopt};
    arena_.reset();
    Rng rng = crossing.id[0].rng(2 * bounce.number + 1);
    return bounce.packed.shadows.transmittance(ray, light, interior, rng, arena_, bounce.batch.rays_traced);
}

}  // namespace nacre
