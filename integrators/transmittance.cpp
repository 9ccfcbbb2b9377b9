#include "integrators/transmittance.h"

namespace nacre {

bool ShadowTracer::may_cross(const Surface& surface) const {
    return surface.shape->settings().has_priority ||
           (transparent_ && has(scene_.material(surface).typical().lobes(), Lobe::pass_through));
}

Spectrum ShadowTracer::transmittance(Ray ray, const LightSample& light, Interior interior, Rng& rng, Arena& arena,
                                     uint64_t& rays, const spectral::Wavelengths& wavelengths) const {
    Spectrum share = 1;
    while (!share.is_black()) {
        ++rays;
        const Hit hit = scene_.geometry().intersect(ray);
        share *= scene_.transmittance({ray.origin, ray.direction, hit.distance, ray.time}, interior, rng, wavelengths);
        if (!hit.found()) break;
        Surface surface;
        scene_.geometry().describe(ray, hit, surface);
        if (!may_cross(surface)) return 0;
        surface.wavelengths = wavelengths;
        const auto transparency = [&](const Surface& at) -> Spectrum {
            const auto [bsdf, frame, context, is_false_hit] = scene_.interact(at, ray.direction, interior, arena, &rng);
            if (!generic::is_crossing(true, transparent_, is_false_hit)) return 0;
            return is_false_hit ? 1 : Scattering(*bsdf, frame, -ray.direction, context).transparency();
        };
        share *= scene_.disperses(surface.shape_index) ? spectral::for_each_hero(surface, transparency)
                                                       : transparency(surface);
        interior = scene_.nesting().beyond(interior, surface, ray.direction, ray.direction);

        // A surface within rounding of the ray's end could otherwise turn the next ray round.
        if (ray.reach - hit.distance <= 2 * surface.clearance) break;
        surface.is_lifted = false;
        Ray next = light.shadow_ray(surface, ray.time);
        next.kind = ray.kind;
        if (!(dot(next.direction, ray.direction) > 0)) break;
        ray = next;
    }
    return share;
}

}  // namespace nacre
