#include "bsdf/brdf/power_lobe.h"
#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Lafortune and Willems 1994, "Using the Modified Phong Reflectance Model for Physically Based Rendering".
class Phong final : public SpecularBrdf {
public:
    struct Settings : SpecularSettings {
        float exponent = 30;

        void declare(Parameters& parameters) {
            parameters.add(exponent, "exponent", "higher is sharper", exponent_range);
            SpecularSettings::declare(parameters);
        }
    };

    explicit Phong(const Settings& settings)
        : SpecularBrdf(settings.reflectance, settings.fresnel()), n_(settings.exponent) {}

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return sample_power_lobe(mirror_direction(wo), n_, u.direction);
    }

private:
    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& /*h*/) const override {
        const float lobe = cosine_power(mirror_direction(wo), wi, n_);
        return {(n_ + 2) / (2 * pi) * lobe, power_lobe_scale(n_) * lobe};
    }

    float n_;
};

const BsdfRegistration<Phong> registration("phong", "a cosine lobe about the mirror direction");

}  // namespace
}  // namespace nacre
