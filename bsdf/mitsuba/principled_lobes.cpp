#include "bsdf/mitsuba/principled_lobes.h"

#include "bsdf/declared_material.h"

namespace nacre::principled {

void CommonSettings::declare(Parameters& parameters) {
    parameters.add(base_color, "base_color", "of the diffuse, metal and glass parts", {0, 10});
    parameters.add(roughness, "roughness", "the root of alpha", {0, 4});
    parameters.add(anisotropic, "anisotropic", "stretches the highlight along the tangent", unit_range);
    parameters.add(spec_trans, "spec_trans", "the share that is glass", unit_range);
    parameters.add(spec_tint, "spec_tint", "colours the highlight", unit_range);
    parameters.add(sheen, "sheen", "a glow at grazing angles, as of cloth", {0, 10});
    parameters.add(sheen_tint, "sheen_tint", "colours it", unit_range);
    parameters.add(flatness, "flatness", "imitates scattering under the surface", unit_range);
    parameters.ignore("diffuse_reflectance_sampling_rate");
}

void CommonSettings::follow_luminance(const Preparation& preparation) {
    if (spec_tint > 0 || sheen_tint > 0) preparation.follow_luminance(base_luminance, base_color);
}

}  // namespace nacre::principled
