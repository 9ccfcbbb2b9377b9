#include "bsdf/edf/area_emission.h"

#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"

namespace nacre {
namespace {

const Registration<AreaEmission> registration("area", "inside a shape or a layer: makes its front glow");

}  // namespace

AreaEmission::AreaEmission(const Settings& settings, Builder& builder)
    : radiance_(settings.radiance != nullptr ? *settings.radiance : builder.keep<ConstantTexture>(1.f)),
      typical_(radiance_.mean()),
      two_sided_(settings.two_sided),
      sampled_(settings.sampled) {}

}  // namespace nacre
