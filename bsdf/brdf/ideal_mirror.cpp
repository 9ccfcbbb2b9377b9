#include "bsdf/brdf/ideal_mirror.h"

#include "bsdf/brdf/specular_pack.h"
#include "bsdf/brdf/specular_settings.h"

namespace nacre {
namespace {

struct Mirror : SpecularSettings {
    const Bsdf& build(Arena& arena) const { return arena.make<IdealMirror>(reflectance, fresnel()); }
    const BsdfPack& pack(const PackInputs& at) const {
        return at.make<MirrorPack<ConductorFresnelPack>>(at(reflectance), ConductorFresnelPack{at(eta), at(k)});
    }
};

const PackedBsdfRegistration<Mirror> registration("mirror", "an ideal mirror", {.delta = true});

}  // namespace
}  // namespace nacre
