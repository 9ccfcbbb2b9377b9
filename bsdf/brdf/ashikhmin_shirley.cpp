#include "bsdf/brdf/power_lobe.h"
#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Ashikhmin and Shirley 2000, "An Anisotropic Phong BRDF Model".
class AshikhminShirley final : public SpecularBrdf {
public:
    struct Settings {
        Spectrum diffuse = 0.5f;
        Spectrum specular = 0.05f;
        float exponent_u = 100;
        float exponent_v = 100;

        void declare(Parameters& parameters) {
            parameters.add(diffuse, "diffuse_reflectance", "of the base", unit_range);
            parameters.add(specular, "specular_reflectance", "at normal incidence", unit_range);
            parameters.add(exponent_u, "exponent_u", "sharpness along the tangent", exponent_range);
            parameters.add(exponent_v, "exponent_v", "sharpness across it", exponent_range);
        }
    };

    explicit AshikhminShirley(const Settings& settings)
        : SpecularBrdf(1, fresnel_for(settings.specular), Lobe::glossy_reflection | Lobe::diffuse_reflection),
          specular_(min(settings.specular, 1)),
          diffuse_(settings.diffuse * (1 - specular_)),
          nu_(settings.exponent_u),
          nv_(settings.exponent_v) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (!is_above(wo) || !is_above(wi)) return {};
        const Vec3 h = normalize(wo + wi);
        const auto [highlight, highlight_pdf] = shape(wo, wi, h);
        const Spectrum fresnel = context.coating != nullptr ? reflectance(dot(wo, h), context) : schlick(dot(wo, h));
        const float coupling = 28 / (23 * pi) * (1 - pow5(1 - wi.z / 2)) * (1 - pow5(1 - wo.z / 2));
        return {highlight * fresnel + diffuse_ * coupling,
                mix(highlight_pdf, cosine_hemisphere_pdf(wi), diffuse_chance(wo))};
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        if (u.lobe < diffuse_chance(wo)) return sample_cosine_hemisphere(u.direction);
        const auto [sin, cos] = sin_cos_turns(u.direction.y);
        const Vec3 azimuth = normalize(Vec3{std::sqrt(nv_ + 1) * cos, std::sqrt(nu_ + 1) * sin, 0});
        const Vec3 polar =
            sample_power_lobe(local_normal, nu_ * sqr(azimuth.x) + nv_ * sqr(azimuth.y), {u.direction.x, 0});
        return reflect(wo, azimuth * polar.x + local_normal * polar.z);
    }

    float albedo_estimate(const Vec3& wo) const override {
        return wo.z > 0 ? diffuse_.mean() + schlick(wo.z).mean() + 0.01f : 0;
    }

private:
    /// The index with that reflectance, for a coating to lie on.
    static Fresnel fresnel_for(Spectrum specular) {
        const Spectrum amplitude = sqrt(min(specular, 0.99f));
        return Fresnel::conductor((1 + amplitude) / (1 - amplitude), 0);
    }

    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        const float exponent = (nu_ * sqr(h.x) + nv_ * sqr(h.y)) / (sqr(h.x) + sqr(h.y) + 1e-30f);
        const float density = std::sqrt((nu_ + 1) * (nv_ + 1)) / (2 * pi) * cosine_power(local_normal, h, exponent);
        const float pdf = reflected_pdf(density, wo, h);
        return {pdf / std::max(wo.z, wi.z), pdf};
    }

    Spectrum schlick(float cosine) const { return specular_ + (1 - specular_) * pow5(std::max(1 - cosine, 0.f)); }
    float diffuse_chance(const Vec3& wo) const {
        return diffuse_.mean() / (diffuse_.mean() + 2 * schlick(wo.z).mean() + 0.02f);
    }

    Spectrum specular_;
    Spectrum diffuse_;
    float nu_;
    float nv_;
};

const BsdfRegistration<AshikhminShirley> registration("ashikhminshirley", "an anisotropic highlight over a matte base",
                                                      {.isotropic = false});

}  // namespace
}  // namespace nacre
