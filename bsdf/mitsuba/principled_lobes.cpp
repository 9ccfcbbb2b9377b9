#include "bsdf/mitsuba/principled_lobes.h"

namespace nacre::principled {

void CommonSettings::declare(Parameters& parameters) {
    parameters.add(base_color, "base_color", "of the diffuse, metal and glass parts", unit_range);
    parameters.add(roughness, "roughness", "the root of alpha", unit_range);
    parameters.add(anisotropic, "anisotropic", "stretches the highlight along the tangent", unit_range);
    parameters.add(spec_trans, "spec_trans", "the share that is glass", unit_range);
    parameters.add(spec_tint, "spec_tint", "colours the highlight", unit_range);
    parameters.add(sheen, "sheen", "a glow at grazing angles, as of cloth", unit_range);
    parameters.add(sheen_tint, "sheen_tint", "colours it", unit_range);
    parameters.add(flatness, "flatness", "imitates scattering under the surface", unit_range);
    parameters.ignore("diffuse_reflectance_sampling_rate");
}

Spectrum Base::eval(const Vec3& wo, const Vec3& wi) const {
    const float d = dot(wo, normalize(wo + wi));
    const float in = schlick_weight(wi.z);
    const float out = schlick_weight(wo.z);
    const float retro = 2 * roughness_ * sqr(d);
    const float plain = (1 - in / 2) * (1 - out / 2) + retro * (in + out + in * out * (retro - 1));
    const float flat = 1.25f * (mix(1.f, retro / 2, in) * mix(1.f, retro / 2, out) * (1 / (wi.z + wo.z) - 0.5f) + 0.5f);
    return diffuse_ * (mix(plain, flat, flatness_) * inv_pi) + sheen_ * schlick_weight(d);
}

BsdfValue Highlight::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const {
    if (!is_above(wo) || !is_above(wi)) return {};
    const Vec3 h = normalize(wo + wi);
    const auto [visible_density, normal_pdf] = facets_.terms(wo, wi, h);
    if (normal_pdf == 0) return {};
    return {fresnel(dot(wo, h)) * (visible_density / (4 * wo.z * wi.z)), normal_pdf / (4 * dot(wo, h))};
}

}  // namespace nacre::principled
