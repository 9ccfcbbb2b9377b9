// The shading formulas of introductory courses, as their images show them.

#include "bsdf/brdf/power_lobe.h"
#include "bsdf/bsdf.h"
#include "bsdf/classic/classic_fresnel.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

enum class Highlight { blinn, phong, torrance_sparrow };
enum class Form { original, modified, normalized };

class ClassicShading final : public Bsdf {
public:
    struct Settings {
        Spectrum ambient = 0;
        Spectrum diffuse = 0.2f;
        Spectrum specular = 0.1f;
        float exponent = 20;
        Highlight highlight = Highlight::blinn;
        Form form = Form::original;
        float eta = 1.5f;
        float k = 0;
        bool diffuse_fresnel = false;
        bool seen_from_behind = false;
        Spectrum echo = 0;

        void declare(Parameters& parameters) {
            constexpr Range any_colour{0, 1e4};
            parameters.add(ambient, "ambient", "multiplies whitted's ambient light", any_colour);
            parameters.add(diffuse, "diffuse", "kd", any_colour);
            parameters.add(specular, "specular", "ks", any_colour);
            parameters.add(exponent, "exponent", "of the highlight", {0, 1e5});
            parameters.choice(highlight, "highlight", "its shape", {"blinn", "phong", "torrancesparrow"});
            parameters.choice(form, "form",
                              "the original's highlight lacks the cosine; only the normalized divides kd by pi",
                              {"original", "modified", "normalized"});
            parameters.add(eta, "eta", "for torrancesparrow, which is always normalized", {0, 1000});
            parameters.add(k, "k", "the imaginary part", {0, 1000});
            parameters.add(diffuse_fresnel, "diffuse_fresnel", "takes torrancesparrow's reflection out of kd");
            parameters.add(seen_from_behind, "seen_from_behind", "shows the front's shading on the back too");
            parameters.add(echo, "echo", "from behind, adds this share of what the mirrored view of the front shows",
                           any_colour);
        }
    };

    explicit ClassicShading(const Settings& settings)
        : Bsdf(settings.diffuse.is_black() && settings.specular.is_black() ? Lobe::none : Lobe::glossy_reflection),
          settings_(settings) {
        const float highlight_weight = settings.specular.mean() * (is_normalized() ? 1 : 4 / (settings.exponent + 2));
        if (highlight_weight > 0)
            highlight_chance_ = std::clamp(highlight_weight / (highlight_weight + settings.diffuse.mean()), 0.1f, 0.9f);
    }

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (!is_seen(wo) || wi.z <= 1e-7f) return {};
        const float n = settings_.exponent;
        const Vec3 h = normalize_or(wo + wi, {1, 0, 0});
        const bool is_phong = settings_.highlight == Highlight::phong;
        const float lobe = is_phong ? cosine_power(mirror_direction(wo), wi, n) : cosine_power(h, local_normal, n);
        const float lobe_pdf = power_lobe_scale(n) * lobe / (is_phong ? 1 : 4 * std::max(dot(wo, h), 1e-7f));
        const Spectrum echo =
            wo.z < 0 && !settings_.echo.is_black() ? settings_.echo * evaluate(flip_z(wo), wi, context).f : 0;
        return {value(wo, wi, h, lobe) + echo,
                (1 - highlight_chance_) * cosine_hemisphere_pdf(wi) + highlight_chance_ * lobe_pdf};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        if (lobes() == Lobe::none) return std::nullopt;
        if (u.lobe >= highlight_chance_) return weigh(wo, sample_cosine_hemisphere(u.direction), lobes(), context);
        if (settings_.highlight == Highlight::phong)
            return weigh(wo, sample_power_lobe(mirror_direction(wo), settings_.exponent, u.direction), lobes(),
                         context);
        const Vec3 h = sample_power_lobe(local_normal, settings_.exponent, u.direction);
        return dot(wo, h) > 0 ? weigh(wo, reflect(wo, h), lobes(), context) : std::nullopt;
    }

    float albedo_estimate(const Vec3& wo) const override {
        return is_seen(wo) ? std::min((settings_.diffuse + settings_.specular).mean() * (is_normalized() ? 1 : pi), 1.f)
                           : 0;
    }

    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override {
        return is_seen(wo) ? settings_.ambient * (wo.z < 0 ? 1 + settings_.echo : 1) : 0;
    }

private:
    bool is_seen(const Vec3& wo) const { return wo.z > 0 || settings_.seen_from_behind; }
    bool is_normalized() const {
        return settings_.form == Form::normalized || settings_.highlight == Highlight::torrance_sparrow;
    }

    Spectrum value(const Vec3& wo, const Vec3& wi, const Vec3& h, float lobe) const {
        const Spectrum& kd = settings_.diffuse;
        const Spectrum& ks = settings_.specular;
        const float n = settings_.exponent;
        if (settings_.highlight == Highlight::torrance_sparrow) {
            const float along = std::max(dot(wo, h), 1e-7f);
            const float fresnel = classic_conductor(along, settings_.eta, settings_.k);
            const float masking = std::min(1.f, 2 * h.z * std::min(wo.z, wi.z) / along);
            const float facets = wo.z > 1e-7f ? (n + 2) / (2 * pi) * lobe * fresnel * masking / (4 * wi.z * wo.z) : 0;
            return kd * (inv_pi * (settings_.diffuse_fresnel ? 1 - fresnel : 1)) + ks * facets;
        }
        if (settings_.form == Form::original) return kd + ks * (lobe / wi.z);
        if (settings_.form == Form::modified) return kd + ks * lobe;
        return (kd + ks * (lobe * (settings_.highlight == Highlight::phong ? (n + 2) / 2 : (n + 8) / 8))) * inv_pi;
    }

    Settings settings_;
    float highlight_chance_ = 0;
};

const BsdfRegistration<ClassicShading> registration(
    "classicshading", "the ambient, diffuse and specular terms of course ray tracers; not physical",
    {.reciprocal = false, .conserving = false, .physical = false});

}  // namespace
}  // namespace nacre
