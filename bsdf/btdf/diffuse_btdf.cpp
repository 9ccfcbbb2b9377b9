#include "bsdf/btdf/diffuse_btdf.h"

#include "bsdf/registration.h"

namespace nacre {
namespace {

struct DiffuseTransmission {
    Spectrum transmittance = 0.5f;

    void declare(Parameters& parameters) {
        parameters.add(transmittance, "transmittance", "the share that gets through", unit_range);
    }
    const Bsdf& build(Arena& arena) const { return arena.make<DiffuseBtdf>(transmittance); }
};

const BsdfRegistration<DiffuseTransmission> registration("difftrans", "diffuse transmission through a thin sheet",
                                                         {.lossless = true});

}  // namespace
}  // namespace nacre
