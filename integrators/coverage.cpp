#include "integrators/coverage.h"

namespace nacre::compositing {

void CoverageTracer::trace(CameraBatch& batch) {
    hits_.resize(batch.rays.size());
    scene_.geometry().intersect(batch.rays, hits_, true);
    batch.rays_traced += hits_.size();
    alphas_.clear();
    covers_.clear();
    starts_.assign(1, 0);
    const bool shows_sky = scene_.shows_sky();
    for (size_t slot = 0; slot < hits_.size(); ++slot) {
        const float clear = follow(batch, slot);
        alphas_.push_back(shows_sky ? 1 : 1 - clear);
        starts_.push_back(covers_.size());
    }
}

float CoverageTracer::follow(CameraBatch& batch, size_t slot) {
    const Accelerator& geometry = scene_.geometry();
    Ray ray = batch.rays[slot];
    Interior interior = scene_.nesting().at_camera(ray);
    // No integrator draws from this stream.
    Rng rng = batch.ids[slot].rng(~0u);
    Spectrum clear = 1;
    for (Hit hit = hits_[slot];; hit = geometry.intersect(ray), ++batch.rays_traced) {
        if (!interior.is_clear())
            clear *= scene_.transmittance({ray.origin, ray.direction, hit.distance, ray.time}, interior, rng);
        if (!hit.found()) return clear.mean();
        Surface surface;
        geometry.describe(ray, hit, surface);
        Spectrum passes = 0;
        if (surface.shape->settings().has_priority ||
            has(scene_.material(surface).typical().lobes(), Lobe::pass_through)) {
            arena_.reset();
            const auto [bsdf, frame, context, is_false_hit] =
                scene_.interact(surface, ray.direction, interior, arena_, &rng);
            passes = is_false_hit ? 1 : Scattering(*bsdf, frame, -ray.direction, context).transparency();
        }
        const uint32_t placement =
            hit.instance == Hit::none ? Hit::none : hit.instance - geometry.contents().world_items;
        if (const float share = (clear * (1 - passes)).mean(); share > 0)
            covers_.push_back({surface.shape_index, placement, share});
        clear *= passes;
        if (!(clear.largest() > 0)) return 0;
        interior = scene_.nesting().beyond(interior, surface, ray.direction, ray.direction);
        ray = surface.ray_towards(ray.direction, ray.time, ray.kind);
    }
}

}  // namespace nacre::compositing
