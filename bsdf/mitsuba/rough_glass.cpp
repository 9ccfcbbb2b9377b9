#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

struct RoughGlass {
    DielectricSettings glass;
    FacetSettings facets;

    void declare(Parameters& parameters) {
        glass.declare(parameters);
        facets.declare(parameters);
    }

    const Bsdf& build(Arena& arena) const {
        return arena.make<RoughDielectric>(&facets.build(arena), glass.indices, glass.tints);
    }
};

const BsdfRegistration<RoughGlass> registration("roughdielectric", "frosted glass", {.isotropic = false});

}  // namespace
}  // namespace nacre
