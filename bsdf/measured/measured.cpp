#include "bsdf/measured/measured_bsdfs.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

struct Measured {
    std::string_view filename;
    const Bsdf* bsdf = nullptr;
    spectral::Wavelengths wavelengths;

    void declare(Parameters& parameters) {
        parameters.add(filename, "filename", "RGL .bsdf, MERL .binary or Klems .xml").required();
    }

    void prepare(const Preparation& preparation) {
        Builder& builder = preparation.builder();
        bsdf = std::visit([&](auto data) { return &make_measured(std::move(data), builder); },
                          builder.assets().measured(filename));
    }

    const Bsdf& build(Arena& arena) const {
        return wavelengths.is_spectral ? spectral::measured_at(*bsdf, wavelengths, arena) : *bsdf;
    }
};

const BsdfRegistration<Measured> registration("measured", "a measured BRDF, or a sheet's measured BSDF",
                                              {.reciprocal = false, .conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre
