// Conty Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF", with Neubelt and Pettineo's visibility.
#include "bsdf/brdf/brdf.h"
#include "bsdf/registration.h"

namespace {

using namespace nacre;

class Velvet final : public Brdf {
public:
    struct Settings {
        Spectrum reflectance = 1;
        float roughness = 0.5f;

        void declare(Parameters& parameters) {
            parameters.add(reflectance, "reflectance", "of the fibres", unit_range);
            parameters.add(roughness, "roughness", "lower keeps the sheen to the rim", {0.2, 1});
        }
    };

    explicit Velvet(const Settings& settings) : settings_(settings) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        const float sin_half = safe_sqrt(1 - sqr(normalize(wo + wi).z));
        const float fibres = (2 + 1 / settings_.roughness) * std::pow(sin_half, 1 / settings_.roughness) / (2 * pi);
        return settings_.reflectance * fibres / (4 * (wi.z + wo.z - wi.z * wo.z));
    }

private:
    Settings settings_;
};

const BsdfRegistration<Velvet> registration("velvet", "the sheen of upright fibres", {.conserving = false});

}  // namespace
