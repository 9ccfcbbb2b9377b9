// Scattering by particles far smaller than the wavelength, such as the molecules of air.

#include "core/medium/phase_function.h"
#include "core/scene/registration.h"

namespace nacre::media {
namespace {

class Rayleigh final : public PhaseFunction {
public:
    struct Settings {
        void declare(Parameters& /*parameters*/) {}
    };

    explicit Rayleigh(const Settings& /*settings*/) {}

    float evaluate(float cosine) const override { return 3 * inv_pi / 16 * (1 + sqr(cosine)); }

    /// Cardano's formula solves the cubic c^3 + 3 c = 8 u - 4.
    float sample_cosine(float u) const override {
        const float half = 4 * u - 2;
        const float root = std::cbrt(half + std::sqrt(sqr(half) + 1));
        return root - 1 / root;
    }
};

const Registration<Rayleigh> registration("rayleigh", "scattering by molecules; the medium gives it its colour");

}  // namespace
}  // namespace nacre::media
