#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/mitsuba/principled_lobes.h"
#include "bsdf/registration.h"
#include "bsdf/wrappers/composite_bsdf.h"
#include "bsdf/wrappers/without_front_reflection.h"

namespace nacre::principled {
namespace {

/// GTR with gamma = 1 under GGX's masking. As in Mitsuba, it is not divided by the cosines.
class Clearcoat final : public Brdf {
public:
    Clearcoat(float gloss, float eta)
        : alpha_squared_(sqr(mix(0.1f, 0.001f, gloss))), log_(std::log(alpha_squared_)), eta_(eta) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        const Vec3 h = normalize(wo + wi);
        const GgxFacets masking({0.25f, 0.25f});
        return schlick(0.04f, dot(wo, h), eta_) *
               (density(h) * masking.masking_per_cosine(wo) * wo.z * masking.masking_per_cosine(wi) * wi.z / 4);
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        const float sin_squared = alpha_squared_ * std::expm1(-log_ * u.direction.x) / (1 - alpha_squared_);
        return reflect(wo, spherical_direction(safe_sqrt(sin_squared), safe_sqrt(1 - sin_squared), u.direction.y));
    }

    float pdf(const Vec3& wo, const Vec3& wi) const override {
        const Vec3 h = normalize(wo + wi);
        return density(h) * h.z / (2 * length(wo + wi));
    }

    float albedo_estimate(const Vec3& wo) const override { return wo.z > 0 ? 0.1f : 0; }

private:
    float density(const Vec3& h) const {
        return (alpha_squared_ - 1) / (pi * log_ * (sqr(h.x) + sqr(h.y) + alpha_squared_ * sqr(h.z)));
    }

    float alpha_squared_;
    float log_;
    float eta_;
};

struct Principled : CommonSettings {
    float metallic = 0;
    float specular = 0.5f;
    float eta = 1.5f;
    float clearcoat = 0;
    float clearcoat_gloss = 0;
    bool has_specular = false;
    bool has_eta = false;
    bool transmits = false;

    void declare(Parameters& parameters) {
        CommonSettings::declare(parameters);
        parameters.add(metallic, "metallic", "the share that is metal", unit_range);
        parameters.add(specular, "specular", "reflectance at normal incidence over 0.08; 0.5 if left out", unit_range)
            .given(has_specular);
        parameters.add(eta, "eta", "the index, instead of specular", {0.1, 10}).given(has_eta);
        parameters.add(clearcoat, "clearcoat", "a second, white highlight", unit_range);
        parameters.add(clearcoat_gloss, "clearcoat_gloss", "sharpens it", unit_range);
        parameters.ignore("main_specular_sampling_rate");
        parameters.ignore("clearcoat_sampling_rate");
    }

    void prepare(const Preparation&) {
        if (has_specular && has_eta) throw InputError("give either specular or eta, not both");
        transmits = spec_trans > 0;
    }

    float index() const {
        // Mitsuba keeps glass away from an index of 1.
        if (has_eta) return transmits && eta == 1 ? 1.001f : eta;
        return 2 / (1 - std::sqrt(0.08f * (transmits && specular == 0 ? 0.001f : specular))) - 1;
    }

    const Bsdf& build(Arena& arena) const {
        const float n = index();
        const float glass_share = (1 - metallic) * spec_trans;
        const Bsdf* glass = nullptr;
        if (glass_share > 0) {
            glass = &arena.make<WithoutFrontReflection>(arena.make<RoughDielectric>(
                &arena.make<GgxFacets>(alpha()), Btdf::Indices{n, 1}, Btdf::Tints{1, sqrt(base_color)}));
        }
        // As in Mitsuba, whole glass has no sheen, and an index of 1 takes even a metal's highlight away.
        return CompositeBsdf::sum({{&arena.make<Base>(*this, 1 - spec_trans, spec_trans < 1 ? 1.f : 0.f), 1 - metallic},
                                   {&arena.make<Highlight>(*this, metallic, n), n == 1 ? 0.f : 1.f},
                                   {clearcoat > 0 ? &arena.make<Clearcoat>(clearcoat_gloss, n) : nullptr, clearcoat},
                                   {glass, glass_share}},
                                  arena);
    }
};

const BsdfRegistration<Principled> registration("principled",
                                                "Disney's model as Mitsuba has it, which Blender's exporter writes",
                                                {.conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre::principled
