#include "integrators/transmittance.h"

namespace nacre {

Spectrum transmittance(const Scene& scene, Ray ray, const LightSample& light, Rng& rng, Arena& arena, uint64_t& rays) {
    Spectrum share = 1;
    while (!share.is_black()) {
        ++rays;
        const Hit hit = scene.geometry().intersect(ray);
        if (!hit.found()) break;
        Surface surface;
        scene.geometry().describe(ray, hit, surface);
        if (!has(scene.material(surface).typical().lobes(), Lobe::pass_through)) return 0;
        share *= scene.scattering(surface, -ray.direction, {.rng = &rng}, arena).transparency();
        // A surface within rounding of the ray's end could otherwise turn the next ray round.
        if (ray.reach - hit.distance <= 2 * surface.clearance) break;
        surface.is_lifted = false;
        const Ray next = light.shadow_ray(surface, ray.time);
        if (!(dot(next.direction, ray.direction) > 0)) break;
        ray = next;
    }
    return share;
}

}  // namespace nacre
