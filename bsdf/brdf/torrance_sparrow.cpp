#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/microfacet/v_grooves.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// The integral of exp(-theta^2 / width^2) cos(theta) over the hemisphere, by Simpson's rule.
float projected_area(float width) {
    constexpr int steps = 32;
    const float step = std::min(4 * width, pi / 2) / steps;
    float sum = 0;
    // The integrand is 0 at both ends.
    for (int i = 1; i < steps; ++i) {
        const float theta = step * static_cast<float>(i);
        sum += (i % 2 == 1 ? 4.f : 2.f) * std::exp(-sqr(theta / width)) * sin_cos_turns(theta * inv_pi).sin;
    }
    return pi * sum * step / 3;
}

/// Torrance and Sparrow 1967: the facets' angles are Gaussian.
class TorranceSparrow final : private VGrooves, public MicrofacetBrdf {
public:
    struct Settings : SpecularSettings {
        float width = 0.2f;

        void declare(Parameters& parameters) {
            parameters.add(width, "width", "of the facets' angles, in radians", roughness_range);
            SpecularSettings::declare(parameters);
        }
    };

    explicit TorranceSparrow(const Settings& settings)
        : MicrofacetBrdf(this, settings.reflectance, settings.fresnel()),
          width_(settings.width),
          scale_(1 / projected_area(width_)) {}

private:
    Terms distribution(const Vec3& h) const override {
        const float sin = std::sqrt(sqr(h.x) + sqr(h.y));
        const float theta = angle_of(sin, h.z);
        const float gaussian = std::exp(-sqr(theta / width_));
        return {scale_ * gaussian, gaussian * (sin > 0 ? theta / sin : 1) / (pi * sqr(width_))};
    }

    /// A normal past the horizon is put on it, where it reflects nothing upwards.
    Vec3 sample_normal(const Vec3& /*wo*/, Vec2 u) const override {
        const auto [sin, cos] = sin_cos_turns(std::min(width_ * safe_sqrt(-std::log(1 - u.x)) / (2 * pi), 0.25f));
        return spherical_direction(sin, cos, u.y);
    }

    float width_;
    float scale_;
};

const BsdfRegistration<TorranceSparrow> registration("torrancesparrow",
                                                     "facets with Gaussian angles in V-shaped grooves");

}  // namespace
}  // namespace nacre
