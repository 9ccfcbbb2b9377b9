#include "bsdf/edf/area_emission.h"

#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"

namespace nacre {
namespace {

/// Negative parts give no light, but may cancel the rest in a texture's mean, and a lamp of no power is never sampled.
Spectrum mean_light_of(const Texture& radiance) {
    const Spectrum mean = radiance.mean();
    return radiance.is_constant() ? max(mean, 0) : max(max(mean, mean * -1), 1e-6f);
}

const Registration<AreaEmission> registration("area", "inside a shape or a layer: makes its front glow");

}  // namespace

AreaEmission::AreaEmission(const Settings& settings, Builder& builder)
    : radiance_(settings.radiance != nullptr ? *settings.radiance : builder.keep<ConstantTexture>(1.f)),
      mean_(mean_light_of(radiance_)),
      typical_(mean_),
      two_sided_(settings.two_sided),
      sampled_(settings.sampled) {}

}  // namespace nacre
