#include "bsdf/btdf/dielectric_pack.h"
#include "bsdf/btdf/dispersion.h"
#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/mitsuba/facet_settings.h"

namespace nacre {
namespace {

struct RoughGlass {
    spectral::DispersiveSettings glass;
    FacetSettings facets;

    void declare(Parameters& parameters) {
        glass.declare(parameters);
        facets.declare(parameters);
    }

    void prepare(const Preparation& preparation) { glass.prepare(preparation); }

    const Bsdf& build(Arena& arena) const {
        return arena.make<RoughDielectric>(&facets.build(arena), glass.indices, glass.tints);
    }

    const BsdfPack& pack(const PackInputs& at) const {
        return at.make<RoughDielectricPack>(GlassPack::of(glass, at), FacetsPack::of(facets, at));
    }
};

const PackedBsdfRegistration<RoughGlass> registration("roughdielectric", "frosted glass", {.isotropic = false});

}  // namespace
}  // namespace nacre
