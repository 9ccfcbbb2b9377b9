#include "bsdf/brdf/diffuse_brdf.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// cos(phi_i - phi_o) sin(theta_i) sin(theta_o).
float backscatter(const Vec3& wo, const Vec3& wi) { return wo.x * wi.x + wo.y * wi.y; }

/// Oren and Nayar 1994, the qualitative model.
class QualitativeOrenNayar final : public DiffuseBrdf {
public:
    QualitativeOrenNayar(Spectrum reflectance, float sigma)
        : DiffuseBrdf(reflectance),
          a_(1 - 0.5f * sqr(sigma) / (sqr(sigma) + 0.33f)),
          b_(0.45f * sqr(sigma) / (sqr(sigma) + 0.09f)) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        return reflectance_ * inv_pi * (a_ + b_ * std::max(backscatter(wo, wi), 0.f) / std::max(wo.z, wi.z));
    }

private:
    float a_;
    float b_;
};

/// Portsmouth, Kutz and Hill 2024, "EON: A Practical Energy-Preserving Rough Diffuse BRDF".
class EnergyPreservingOrenNayar final : public DiffuseBrdf {
public:
    EnergyPreservingOrenNayar(Spectrum reflectance, float roughness)
        : DiffuseBrdf(reflectance), roughness_(roughness), a_(1 / (1 + grazing * roughness)) {
        const float mean_loss = a_ * roughness * (grazing - average);
        const Spectrum rho = min(reflectance, 1);
        multiple_ = rho * rho * (1 - mean_loss) / (1 - rho * mean_loss) * (a_ * roughness / (grazing - average));
    }

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        const float s = backscatter(wo, wi);
        const float single = a_ * (1 + roughness_ * (s > 0 ? s / std::max(wo.z, wi.z) : s));
        return (reflectance_ * single + multiple_ * (loss(wo) * loss(wi))) * inv_pi;
    }

private:
    // The single-scattering albedo is A (1 + r g). These are g at the horizon, and its mean.
    static constexpr float grazing = 0.5f - 2 / (3 * pi);
    static constexpr float average = 2.f / 3 - 28 / (15 * pi);

    /// (1 - albedo) / (A r), with (1 - S^3) / c rearranged so that it keeps its digits at the horizon.
    static float loss(const Vec3& w) {
        const float c = w.z;
        const float s = std::sqrt(sqr(w.x) + sqr(w.y));
        return std::max(grazing - inv_pi * s * (angle_of(s, c) - s * c + 2.f / 3 * (c * (1 + s + s * s) / (1 + s) - 1)),
                        0.f);
    }

    float roughness_;
    float a_;
    Spectrum multiple_;
};

struct OrenNayar {
    enum class Variant { preserving, qualitative };

    Variant variant = Variant::preserving;
    Spectrum reflectance = 0.5f;
    float roughness = 0.5f;
    float sigma = 0.35f;
    bool has_roughness = false;
    bool has_sigma = false;

    void declare(Parameters& parameters) {
        parameters.choice(variant, "variant", "the qualitative model darkens as it roughens",
                          {"preserving", "qualitative"});
        parameters.add(reflectance, "reflectance", "the albedo", unit_range);
        parameters.add(roughness, "roughness", "of the preserving variant; 0.5 if left out", unit_range)
            .given(has_roughness);
        parameters.add(sigma, "sigma", "of the qualitative variant, in radians; 0.35 if left out", {0, 1.5708})
            .given(has_sigma);
    }

    void prepare(const Preparation&) const {
        if (variant == Variant::preserving ? has_sigma : has_roughness) {
            throw InputError("'sigma' goes with variant=qualitative, and 'roughness' with variant=preserving");
        }
    }

    const Bsdf& build(Arena& arena) const {
        if (variant == Variant::qualitative) return arena.make<QualitativeOrenNayar>(reflectance, sigma);
        return arena.make<EnergyPreservingOrenNayar>(reflectance, roughness);
    }
};

struct RoughDiffuse {
    Spectrum reflectance = 0.5f;
    float alpha = 0.2f;

    void declare(Parameters& parameters) {
        parameters.add(reflectance, "reflectance", "the albedo", unit_range);
        parameters.add(alpha, "alpha", "sigma times the root of 2", {0, 4});
        parameters.ignore("use_fast_approx");
    }

    const Bsdf& build(Arena& arena) const {
        return arena.make<QualitativeOrenNayar>(reflectance, alpha / std::numbers::sqrt2_v<float>);
    }
};

const BsdfRegistration<OrenNayar> oren_nayar("orennayar", "a rough matte surface; the qualitative variant may gain 2%",
                                             {.conserving = false});
const BsdfRegistration<RoughDiffuse> rough_diffuse("roughdiffuse", "Mitsuba 0.6's name for the qualitative Oren-Nayar",
                                                   {.conserving = false});

}  // namespace
}  // namespace nacre
