#include "lights/area_light.h"

#include "core/math/frame.h"
#include "core/sampling/warp.h"

namespace nacre {

std::optional<LightSample> AreaLight::sample(const Vec3& from, Vec2 u) const {
    Surface surface;
    const float pdf = shape_.sample_from(part_, from, u, detail_, surface);
    const Vec3 span = surface.position - from;
    const float distance = length(span);
    if (!(pdf > 0 && pdf < infinity && distance > 0)) return std::nullopt;
    const Vec3 direction = span / distance;
    const Spectrum radiance = emission_.radiance(surface, -direction);
    if (radiance.is_black()) return std::nullopt;
    // In place: a copy would wait for all the stores that made it.
    return std::optional<LightSample>(std::in_place, direction, pdf, radiance, static_cast<const Anchor&>(surface));
}

std::optional<EmittedRay> AreaLight::sample_emission(Vec2 position, Vec2 direction, const Bounds& /*world*/) const {
    Surface surface;
    const float position_pdf = shape_.sample_area(part_, position, detail_, surface);
    if (!(position_pdf < infinity)) return std::nullopt;
    const Vec3 local = sample_cosine_hemisphere(direction);
    const Vec3 outwards = Frame::around(surface.shading_normal).to_world(local);
    return EmittedRay{surface.ray_towards(outwards, 0),
                      surface.normal,
                      emission_.radiance(surface, outwards),
                      {position_pdf, cosine_hemisphere_pdf(local)}};
}

EmissionPdf AreaLight::emission_pdf(const Surface* surface, const Vec3& direction, const Bounds& /*world*/) const {
    return {shape_.area_pdf(*surface), std::max(dot(direction, surface->shading_normal), 0.f) * inv_pi};
}

}  // namespace nacre
