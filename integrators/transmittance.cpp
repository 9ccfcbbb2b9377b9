#include "integrators/transmittance.h"

namespace nacre {

bool ShadowTracer::may_cross(const Surface& surface) const {
    return surface.shape->settings().has_priority ||
           (transparent_ && has(scene_.material(surface).typical().lobes(), Lobe::pass_through));
}

Spectrum ShadowTracer::transmittance(Ray ray, const LightSample& light, Interior interior, Rng& rng, Arena& arena,
                                     uint64_t& rays) const {
    Spectrum share = 1;
    while (!share.is_black()) {
        ++rays;
        const Hit hit = scene_.geometry().intersect(ray);
        share *= interior.transmittance(hit.distance);
        if (!hit.found()) break;
        Surface surface;
        scene_.geometry().describe(ray, hit, surface);
        if (!may_cross(surface)) return 0;
        const Material& material = scene_.material(surface);
        const Bsdf& bsdf = material.at(surface, arena);
        if (auto context = scene_.nesting().meet(interior, surface, ray.direction, bsdf)) {
            if (!transparent_) return 0;
            context->rng = &rng;
            share *= Scattering(bsdf, material.frame(surface), -ray.direction, *context).transparency();
        }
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
