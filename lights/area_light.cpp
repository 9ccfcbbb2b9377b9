#include "lights/area_light.h"

#include "core/math/frame.h"
#include "core/sampling/warp.h"

namespace nacre {

std::optional<LightSample> AreaLight::spectral_sample(const Vec3& from, Vec2 u,
                                                      const spectral::Wavelengths& wavelengths) const {
    Surface surface;
    const float pdf = by_area_ ? shape_.Shape::sample_from(part_, from, u, detail_, surface)
                               : shape_.sample_from(part_, from, u, detail_, surface);
    const Vec3 span = surface.position - from;
    const float distance = length(span);
    if (!(pdf > 0 && pdf < infinity && distance > 0)) return std::nullopt;
    const Vec3 direction = span / distance;
    surface.wavelengths = wavelengths;
    const Spectrum radiance = emission_.radiance_of_path(surface, -direction);
    if (radiance.is_black()) return std::nullopt;
    // In place: a copy would wait for all the stores that made it.
    return std::optional<LightSample>(std::in_place, direction, pdf, radiance, static_cast<const Anchor&>(surface));
}

std::optional<EmittedRay> AreaLight::spectral_emission(Vec2 position, Vec2 direction, const Bounds& world,
                                                       const spectral::Wavelengths& wavelengths) const {
    Surface surface;
    const float position_pdf = shape_.sample_area(part_, position, detail_, surface);
    if (!(position_pdf < infinity)) return std::nullopt;
    surface.wavelengths = wavelengths;
    Vec3 normal = surface.shading_normal;
    if (emission_.is_two_sided()) {
        const bool from_back = direction.x >= 0.5f;
        if (from_back) normal = -normal;
        direction.x = reuse_sample(direction.x, from_back ? 0.5f : 0, 0.5f);
    }
    const Vec3 outwards = Frame::around(normal).to_world(sample_cosine_hemisphere(direction));
    return EmittedRay{surface.ray_towards(outwards, 0), surface.normal, emission_.radiance_of_path(surface, outwards),
                      emission_pdf(&surface, outwards, world), surface};
}

EmissionPdf AreaLight::emission_pdf(const Surface* surface, const Vec3& direction, const Bounds& /*world*/) const {
    const float cosine = dot(direction, surface->shading_normal);
    return {shape_.area_pdf(*surface),
            (emission_.is_two_sided() ? std::abs(cosine) / 2 : std::max(cosine, 0.f)) * inv_pi};
}

}  // namespace nacre
