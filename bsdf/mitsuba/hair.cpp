// Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path Tracing".
#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Gives exp(-x) times the modified Bessel function I0, by its series and then its asymptotic one.
double scaled_bessel(double x) {
    if (x > 15) return (1 + (1 + 9 / (16 * x)) / (8 * x)) / std::sqrt(2 * std::numbers::pi * x);
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-7 * sum; ++k) sum += term *= sqr(x / (2 * k));
    return sum * std::exp(-x);
}

/// How light that has crossed the fibre some number of times leaves it.
struct HairLobe {
    Spectrum attenuation;
    float chance;
    /// The angle out of the normal plane about which it spreads, and its variance there.
    float theta;
    float variance;
    float phi;

    /// The function is that of d'Eon et al. 2011.
    float longitudinal(float theta_i) const {
        const double lateral = std::cos(theta_i) * std::abs(std::cos(theta)) / variance;
        const double aligned = std::abs(theta) <= pi / 2 ? theta : std::copysign(pi, theta) - theta;
        return static_cast<float>(scaled_bessel(std::abs(lateral)) *
                                  std::exp(-2 * sqr(std::sin((theta_i - aligned) / 2)) / variance) /
                                  (variance * -std::expm1(-2. / variance)));
    }

    float sample_sine(Vec2 u) const {
        const double cosine = std::max(1 + variance * std::log(1 + u.x * std::expm1(-2. / variance)), -1.);
        return static_cast<float>(cosine * std::sin(theta) +
                                  std::sqrt(1 - sqr(cosine)) * std::cos(2 * pi * u.y) * std::cos(theta));
    }
};

/// The fibre runs along y, and the normal tells where across it the ray has hit.
class Hair final : public Bsdf {
public:
    struct Settings {
        float eumelanin = 1.3f;
        float pheomelanin = 0.2f;
        Spectrum eumelanin_sigma_a{0.419f, 0.697f, 1.37f};
        Spectrum pheomelanin_sigma_a{0.187f, 0.4f, 1.05f};
        Spectrum sigma_a = 0;
        bool has_sigma_a = false;
        float scale = 1;
        float longitudinal_roughness = 0.3f;
        float azimuthal_roughness = 0.3f;
        float scale_tilt = 2;
        Btdf::Indices indices{1.55f, index_of_air};

        void declare(Parameters& parameters) {
            parameters.add(eumelanin, "eumelanin", "0.3 is blond, 1.3 brown and 8 black", {0, 100});
            parameters.add(pheomelanin, "pheomelanin", "makes it red", {0, 100});
            parameters.add(eumelanin_sigma_a, "eumelanin_sigma_a", "the absorption of one unit", {0, 100});
            parameters.add(pheomelanin_sigma_a, "pheomelanin_sigma_a", "the absorption of one unit", {0, 100});
            parameters.add(sigma_a, "sigma_a", "the absorption for each radius, in place of the pigments'", {0, 1e4})
                .given(has_sigma_a);
            parameters.add(scale, "scale", "multiplies the absorption", {0, 1e4});
            parameters.add(longitudinal_roughness, "longitudinal_roughness", "spreads light along the fibre",
                           unit_range);
            parameters.add(azimuthal_roughness, "azimuthal_roughness", "spreads it round the fibre", unit_range);
            parameters.add(scale_tilt, "scale_tilt", "of the cuticle's scales, in degrees", {-20, 20});
            declare_indices(parameters, indices);
        }
    };

    explicit Hair(const Settings& settings)
        : Bsdf(Lobe::glossy_reflection | Lobe::glossy_transmission),
          sigma_a_((settings.has_sigma_a ? settings.sigma_a
                                         : settings.eumelanin_sigma_a * settings.eumelanin +
                                               settings.pheomelanin_sigma_a * settings.pheomelanin) *
                   settings.scale),
          eta_(settings.indices.inner / settings.indices.outer),
          tilt_(static_cast<float>(radians(settings.scale_tilt))) {
        constexpr float least_roughness = 0.01f;
        const float along = std::max(settings.longitudinal_roughness, least_roughness);
        const float round = std::max(settings.azimuthal_roughness, least_roughness);
        variance_ = sqr(0.726f * along + 0.812f * sqr(along) + 3.7f * std::pow(along, 20.f));
        logistic_scale_ = std::sqrt(pi / 8) * (0.265f * round + 1.194f * sqr(round) + 5.372f * std::pow(round, 22.f));
    }

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        return generic::is_grazing(wo) ? BsdfValue{} : sum(lobes_from(wo), wi);
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& /*context*/) const override {
        if (generic::is_grazing(wo)) return std::nullopt;
        const Lobes lobes = lobes_from(wo);
        size_t p = 0;
        for (; p + 1 < lobes.size() && u.lobe >= lobes[p].chance; ++p) u.lobe -= lobes[p].chance;
        const float sine =
            std::clamp(lobes[p].sample_sine({u.direction.x, u.lobe / std::max(lobes[p].chance, 1e-30f)}), -1.f, 1.f);
        const float centred = 2 * u.direction.y - 1;
        const float phi =
            lobes[p].phi + (p + 1 < lobes.size()
                                ? std::clamp(2 * logistic_scale_ * std::atanh(centred * logistic_mass()), -pi, pi)
                                : pi * centred);
        const float cosine = std::sqrt(1 - sqr(sine));
        const Vec3 wi{cosine * std::sin(phi), sine, cosine * std::cos(phi)};
        const auto [f, pdf] = sum(lobes, wi);
        if (!(pdf > 1e-20f)) return std::nullopt;
        return BsdfSample{wi, pdf, f * (std::abs(wi.z) / pdf),
                          same_side(wo, wi) ? Lobe::glossy_reflection : Lobe::glossy_transmission};
    }

private:
    /// They are R, TT, TRT and all the rest, which leaves evenly round the fibre.
    using Lobes = std::array<HairLobe, 4>;

    Lobes lobes_from(const Vec3& wo) const {
        const float cos_theta = std::hypot(wo.x, wo.z);
        const float theta = std::atan2(wo.y, cos_theta);
        const float gamma = std::atan2(wo.x, wo.z);
        const float sin_gamma_t = std::clamp(wo.x / std::max(safe_sqrt(sqr(eta_) - sqr(wo.y)), 1e-6f), -1.f, 1.f);
        const float cos_theta_t = std::max(safe_sqrt(1 - sqr(wo.y / eta_)), 1e-6f);
        const Spectrum crossing = exp(sigma_a_ * (-2 * std::sqrt(1 - sqr(sin_gamma_t)) / cos_theta_t));
        const float fresnel = std::min(fresnel_dielectric(std::abs(wo.z), eta_), 0.9999f);
        const Spectrum once = crossing * sqr(1 - fresnel);
        const Spectrum again = crossing * fresnel;
        const float turn = 2 * std::asin(sin_gamma_t) + pi;
        Lobes lobes{{{fresnel, 0, 2 * tilt_ - theta, variance_, -gamma},
                     {once, 0, -tilt_ - theta, variance_ / 4, turn - gamma},
                     {once * again, 0, -4 * tilt_ - theta, 4 * variance_, 2 * turn - gamma},
                     {once * again * again / (1 - again), 0, -theta, 4 * variance_, 0}}};
        float total = 1e-30f;
        for (const HairLobe& lobe : lobes) total += lobe.attenuation.mean();
        for (HairLobe& lobe : lobes) lobe.chance = lobe.attenuation.mean() / total;
        return lobes;
    }

    /// This much of the logistic distribution lies within half a turn.
    float logistic_mass() const { return std::tanh(pi / (2 * logistic_scale_)); }

    BsdfValue sum(const Lobes& lobes, const Vec3& wi) const {
        if (generic::is_grazing(wi)) return {};
        const float theta = std::atan2(wi.y, std::hypot(wi.x, wi.z));
        const float phi = std::atan2(wi.x, wi.z);
        const float peak = 1 / (logistic_scale_ * logistic_mass());
        BsdfValue value;
        for (const HairLobe& lobe : lobes) {
            const float decay = std::exp(-std::abs(std::remainder(phi - lobe.phi, 2 * pi)) / logistic_scale_);
            const float density =
                lobe.longitudinal(theta) * (&lobe == &lobes.back() ? inv_pi / 2 : peak * decay / sqr(1 + decay));
            value.f += lobe.attenuation * (density / std::abs(wi.z));
            value.pdf += lobe.chance * density;
        }
        return value;
    }

    Spectrum sigma_a_;
    float eta_;
    float tilt_;
    float variance_;
    float logistic_scale_;
};

// Light leaves the fibre where it came in, so a path from a light would not retrace one from the camera.
const BsdfRegistration<Hair> registration("hair", "a whole fibre, for curves",
                                          {.reciprocal = false, .isotropic = false, .physical = false});

}  // namespace
}  // namespace nacre
