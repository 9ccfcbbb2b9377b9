#include "bsdf/brdf/ideal_mirror.h"

#include "bsdf/brdf/specular_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

struct Mirror : SpecularSettings {
    const Bsdf& build(Arena& arena) const { return arena.make<IdealMirror>(reflectance, fresnel()); }
};

const BsdfRegistration<Mirror> registration("mirror", "an ideal mirror", {.delta = true});

}  // namespace
}  // namespace nacre
