#include "bsdf/microfacet/ggx_facets.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Ashikhmin and Shirley's two terms (2000), with GGX's normals in place of their own.
class FresnelBlend final : public Brdf {
public:
    struct Settings {
        Spectrum diffuse = 0.5f;
        Spectrum specular = 0.05f;
        float alpha_u = 0.1f;
        float alpha_v = 0.1f;

        void declare(Parameters& parameters) {
            parameters.add(diffuse, "diffuse_reflectance", "of the base", unit_range);
            parameters.add(specular, "specular_reflectance", "at normal incidence", unit_range);
            parameters.add(alpha_u, "alpha_u", "the roughness along the tangent", FacetSettings::alpha_range);
            parameters.add(alpha_v, "alpha_v", "the roughness across it", FacetSettings::alpha_range);
        }
    };

    explicit FresnelBlend(const Settings& settings)
        : Brdf(Lobe::glossy_reflection),
          specular_(min(settings.specular, 1)),
          diffuse_(settings.diffuse * (1 - specular_)),
          facets_{{settings.alpha_u, settings.alpha_v}} {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        const Vec3 h = normalize(wo + wi);

        const Spectrum fresnel = mix(specular_, Spectrum(1), pow5(std::max(1 - dot(wo, h), 0.f)));
        const float coupling = 28 / (23 * pi) * (1 - pow5(1 - wi.z / 2)) * (1 - pow5(1 - wo.z / 2));
        return fresnel * (facets_.density(h) / (4 * dot(wo, h) * std::max(wo.z, wi.z))) + diffuse_ * coupling;
    }

    float pdf(const Vec3& wo, const Vec3& wi) const override {
        return (facets_.density(normalize(wo + wi)) * facets_.masking_per_cosine(wo) / 4 + cosine_hemisphere_pdf(wi)) /
               2;
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return u.lobe < 0.5f ? sample_cosine_hemisphere(u.direction)
                             : reflect(wo, facets_.sample_normal(wo, u.direction));
    }

private:
    Spectrum specular_;
    Spectrum diffuse_;
    generic::Ggx<float> facets_;
};

const BsdfRegistration<FresnelBlend> registration("fresnelblend",
                                                  "a GGX highlight over a matte base, as in the substrate of pbrt-v3",
                                                  {.conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre
