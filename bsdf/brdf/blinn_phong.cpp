#include "bsdf/brdf/power_lobe.h"
#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Blinn 1977, scaled to reflect everything at normal incidence.
class BlinnPhong final : public SpecularBrdf {
public:
    struct Settings : SpecularSettings {
        float exponent = 100;

        void declare(Parameters& parameters) {
            parameters.add(exponent, "exponent", "higher is sharper", exponent_range);
            SpecularSettings::declare(parameters);
        }
    };

    explicit BlinnPhong(const Settings& settings)
        : SpecularBrdf(settings.reflectance, settings.fresnel()),
          n_(settings.exponent),
          scale_((n_ + 2) * (n_ + 4) / (8 * pi * (n_ + std::exp2(-n_ / 2)))) {}

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return reflect(wo, sample_power_lobe(local_normal, n_, u.direction));
    }

private:
    BsdfValue shape(const Vec3& wo, const Vec3& /*wi*/, const Vec3& h) const override {
        const float lobe = cosine_power(local_normal, h, n_);
        return {scale_ * lobe, reflected_pdf(power_lobe_scale(n_) * lobe, wo, h)};
    }

    float n_;
    float scale_;
};

const BsdfRegistration<BlinnPhong> registration("blinnphong", "a cosine lobe of the half vector");

}  // namespace
}  // namespace nacre
