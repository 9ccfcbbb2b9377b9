// The mirrors and glass of introductory courses. The outer index is always 1, and radiance is not scaled by refraction.

#include "bsdf/bsdf.h"
#include "bsdf/classic/classic_fresnel.h"
#include "bsdf/fresnel.h"
#include "bsdf/registration.h"
#include "core/math/frame.h"

namespace nacre {
namespace {

enum class Formula { exact, schlick, conductor };

class ClassicSpecular final : public Bsdf {
public:
    struct Settings {
        Spectrum reflectance = 0;
        Spectrum fresnel_tint = 1;
        Formula fresnel = Formula::exact;
        float eta = 1.5f;
        float k = 0;
        Spectrum back_tint = 1;
        float reflection_blur = 0;
        float refraction_blur = 0;
        bool leaks = false;

        void declare(Parameters& parameters) {
            constexpr Range any_colour{0, 1e4};
            parameters.add(reflectance, "reflectance", "of a plain mirror", any_colour);
            parameters.add(fresnel_tint, "fresnel_tint", "of an added part that the Fresnel term divides", any_colour);
            parameters.choice(fresnel, "fresnel", "a conductor refracts nothing", {"exact", "schlick", "conductor"});
            parameters.add(eta, "eta", "the inner index", {0.001, 1000});
            parameters.add(k, "k", "its imaginary part, for a conductor", {0, 1000});
            parameters.add(back_tint, "back_tint", "multiplies all that is seen from behind", unit_range);
            parameters.add(reflection_blur, "reflection_blur",
                           "the side of the square by which a unit direction is jittered", {0, 100});
            parameters.add(refraction_blur, "refraction_blur", "the same for the refracted ray", {0, 100});
            parameters.add(leaks, "leaks", "a ray from behind is reflected twice on the spot, and so goes through");
        }
    };

    explicit ClassicSpecular(const Settings& settings)
        : Bsdf(Lobe::delta_reflection | (refracts(settings) || settings.leaks ? Lobe::delta_transmission : Lobe::none) |
               (settings.reflection_blur + settings.refraction_blur > 0 ? Lobe::stochastic : Lobe::none)),
          settings_(settings) {}

    BsdfValue evaluate(const Vec3& /*wo*/, const Vec3& /*wi*/, const BsdfContext& /*context*/) const override {
        return {};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        const auto [reflected, refracted] = split(wo, context);
        const float total = reflected.weight.mean() + refracted.weight.mean();
        if (total == 0) return std::nullopt;
        const float chance = reflected.weight.mean() / total;
        BsdfSample lobe = u.lobe < chance ? reflected : refracted;
        lobe.pdf = u.lobe < chance ? chance : 1 - chance;
        lobe.weight /= lobe.pdf;
        return lobe;
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        for (const BsdfSample& lobe : split(wo, context)) {
            if (!lobe.weight.is_black()) visit(lobe);
        }
    }

    float albedo_estimate(const Vec3& /*wo*/) const override {
        return std::min((settings_.reflectance + settings_.fresnel_tint).mean(), 1.f);
    }

private:
    static bool refracts(const Settings& settings) {
        return settings.fresnel != Formula::conductor && !settings.fresnel_tint.is_black();
    }

    /// A direction that would cross the surface is folded back.
    static Vec3 blurred(const Vec3& w, float blur, const BsdfContext& context) {
        if (blur == 0) return w;
        const auto [a, b] = (context.rng->uniform_2d() - Vec2{0.5f, 0.5f}) * blur;
        const Vec3 moved = normalize(Frame::around(w).to_world({a, b, 1}));
        return {moved.x, moved.y, std::copysign(moved.z, w.z)};
    }

    std::array<BsdfSample, 2> split(const Vec3& wo, const BsdfContext& context) const {
        if (settings_.leaks && wo.z < 0) return {{{}, {-wo, 1, sqr(settings_.reflectance), Lobe::delta_transmission}}};
        const float cosine = std::abs(wo.z);
        const float ratio = wo.z > 0 ? settings_.eta : 1 / settings_.eta;
        const auto through = refracts(settings_) ? refract(wo, {0, 0, wo.z > 0 ? 1.f : -1.f}, ratio) : std::nullopt;
        float share = 1;
        if (settings_.fresnel == Formula::conductor) {
            share = classic_conductor(cosine, settings_.eta, settings_.k);
        } else if (through) {
            share = settings_.fresnel == Formula::exact ? fresnel_dielectric(cosine, ratio)
                                                        : schlick(wo.z > 0 ? cosine : std::abs(through->z), ratio);
        }
        const Spectrum tint = wo.z > 0 ? 1 : settings_.back_tint;
        return {{{blurred(mirror_direction(wo), settings_.reflection_blur, context), 1,
                  tint * (settings_.reflectance + settings_.fresnel_tint * share), Lobe::delta_reflection},
                 {through ? blurred(normalize(*through), settings_.refraction_blur, context) : -wo, 1,
                  through ? tint * settings_.fresnel_tint * std::max(1 - share, 0.f) : 0, Lobe::delta_transmission}}};
    }

    Settings settings_;
};

const BsdfRegistration<ClassicSpecular> registration(
    "classicspecular", "the mirrors and glass of course ray tracers, sharp or jittered; not physical",
    {.reciprocal = false, .conserving = false, .delta = true, .stochastic = true, .physical = false});

}  // namespace
}  // namespace nacre
