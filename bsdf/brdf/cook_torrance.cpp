#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/microfacet/gaussian_slopes.h"
#include "bsdf/microfacet/v_grooves.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Cook and Torrance 1982, normalised: a quarter of the published form.
class CookTorrance final : private VGrooves, public MicrofacetBrdf {
public:
    struct Settings : SpecularSettings {
        float alpha = 0.2f;

        void declare(Parameters& parameters) {
            parameters.add(alpha, "alpha", "the root mean square slope", roughness_range);
            SpecularSettings::declare(parameters);
        }
    };

    explicit CookTorrance(const Settings& settings)
        : MicrofacetBrdf(this, settings.reflectance, settings.fresnel()), alpha_(settings.alpha, settings.alpha) {}

private:
    Terms distribution(const Vec3& h) const override {
        const float density = gaussian_slope_density(alpha_, h);
        return {density, density * h.z};
    }

    Vec3 sample_normal(const Vec3& /*wo*/, Vec2 u) const override { return sample_gaussian_slope(alpha_, u); }

    Roughness alpha_;
};

const BsdfRegistration<CookTorrance> registration("cooktorrance", "Beckmann's facets in V-shaped grooves");

}  // namespace
}  // namespace nacre
