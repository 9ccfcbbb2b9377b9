#include "bsdf/brdf/ideal_mirror.h"
#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/mitsuba/coat_transmittance.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// A clear coat over a matte base, with the light that bounces between them summed in closed form.
template <class Coat, class Transmittance>
class CoatedDiffuse final : public Bsdf {
public:
    /// `base` is the matte part's albedo, before the two crossings of the coat.
    template <class... CoatArguments>
    CoatedDiffuse(Spectrum base, Transmittance transmittance, float coat_tint, const CoatArguments&... arguments)
        : Bsdf(Lobe::diffuse_reflection | (is_smooth ? Lobe::delta_reflection : Lobe::glossy_reflection)),
          coat_(arguments...),
          base_(base),
          transmittance_(transmittance),
          coat_tint_(coat_tint) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (wo.z <= 0 || wi.z <= 0) return {};
        const float entering = transmittance_(wo.z);
        const auto [f, pdf] = coat_.evaluate(wo, wi, context);
        const float chance = coat_chance(entering);
        return {f + base_ * (entering * transmittance_(wi.z) * inv_pi),
                (1 - chance) * cosine_hemisphere_pdf(wi) + chance * pdf};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        if (wo.z <= 0) return std::nullopt;
        const float chance = coat_chance(transmittance_(wo.z));
        if (u.lobe >= chance)
            return weigh(wo, sample_cosine_hemisphere(u.direction), Lobe::diffuse_reflection, context);
        if (!is_smooth) return weigh(wo, coat_.sample_direction(wo, u), Lobe::glossy_reflection, context);
        const auto mirrored = coat_.sample(wo, u, context);
        if (!mirrored) return std::nullopt;
        return BsdfSample{mirrored->wi, chance, mirrored->weight / chance, mirrored->lobe};
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        coat_.for_each_delta(wo, context, visit);
    }

    float albedo_estimate(const Vec3& wo) const override { return base_.mean() + coat_.albedo_estimate(wo); }

private:
    static constexpr bool is_smooth = std::is_same_v<Coat, IdealMirror>;

    float coat_chance(float entering) const {
        // A highlight carries little of the flux but shows bright lights, so it is sampled beyond its share.
        const float coat = 2 * std::max(1 - entering, 0.01f) * coat_tint_;
        return coat > 0 ? coat / (coat + entering * base_.mean()) : 0;
    }

    Coat coat_;
    Spectrum base_;
    Transmittance transmittance_;
    float coat_tint_;
};

struct Plastic {
    Spectrum diffuse_reflectance = 0.5f;
    Spectrum specular_reflectance = 1;
    Btdf::Indices indices{1.49f, index_of_air};
    bool nonlinear = false;

    void declare(Parameters& parameters) {
        parameters.add(diffuse_reflectance, "diffuse_reflectance", "of the base", unit_range);
        parameters.add(specular_reflectance, "specular_reflectance", "multiplies the coat's reflection", unit_range);
        declare_indices(parameters, indices);
        parameters.add(nonlinear, "nonlinear", "lets bounces under the coat deepen the colour, as they really do");
    }

    float eta() const { return indices.inner / indices.outer; }

    Spectrum base(float internal_reflectance) const {
        const Spectrum returned = (nonlinear ? min(diffuse_reflectance, 1) : 1) * internal_reflectance;
        return diffuse_reflectance / (sqr(eta()) * (1 - returned));
    }

    /// The mean Fresnel reflectance from inside: the two fits that Mitsuba uses, by Egan and Hilgeman (1973) for a
    /// denser coat, and by d'Eon and Irving (2011) otherwise.
    float smooth_internal_reflectance() const {
        const float n = eta();
        const float fit =
            n > 1 ? 0.6681f + 0.0636f * n + 0.7099f / n - 1.4399f / sqr(n)
                  : 0.919317f + n * (-3.4793f + n * (6.75335f + n * (-7.80989f + n * (4.98554f - 1.36881f * n))));
        return std::clamp(fit, 0.f, 0.999f);
    }

    const Bsdf& build(Arena& arena) const {
        const auto transmittance = [eta = eta()](float cosine) { return 1 - fresnel_dielectric(cosine, eta); };
        return arena.make<CoatedDiffuse<IdealMirror, decltype(transmittance)>>(
            base(smooth_internal_reflectance()), transmittance, specular_reflectance.mean(), specular_reflectance,
            Fresnel::dielectric(eta()));
    }

    std::optional<StandardForm> standard_form(const Preparation& preparation) const {
        return preparation.with_matte({.highlight = StandardForm::Highlight::mirror,
                                       .tint = specular_reflectance,
                                       .coat_eta = eta(),
                                       .internal_reflectance = smooth_internal_reflectance(),
                                       .deepens = nonlinear},
                                      &diffuse_reflectance);
    }
};

struct RoughPlastic {
    Plastic plastic;
    FacetSettings facets;
    const CoatTransmittance* table = nullptr;

    void declare(Parameters& parameters) {
        plastic.declare(parameters);
        facets.declare_isotropic(parameters);
    }

    void prepare(const Preparation& preparation) {
        if (preparation.varies(facets.alpha, plastic.indices.inner, plastic.indices.outer)) return;
        Arena arena;
        table = &preparation.builder().keep<CoatTransmittance>(facets.build_isotropic(arena), plastic.eta(), 24);
    }

    const Bsdf& build(Arena& arena) const {
        const Facets& coat = facets.build_isotropic(arena);
        const CoatTransmittance& here =
            table != nullptr ? *table : arena.make<CoatTransmittance>(coat, plastic.eta(), 6);
        return arena.make<CoatedDiffuse<MicrofacetBrdf, const CoatTransmittance&>>(
            plastic.base(here.internal_reflectance), here, plastic.specular_reflectance.mean(), &coat,
            plastic.specular_reflectance, Fresnel::dielectric(plastic.eta()));
    }

    std::optional<StandardForm> standard_form(const Preparation& preparation) const {
        auto form = facets.roughen(plastic.standard_form(preparation), facets.alpha);
        if (!form) return form;
        form->internal_reflectance = table->internal_reflectance;
        form->transmittance = table;
        return form;
    }
};

// Mitsuba's fits and sums for the internal reflectance make a white base gain or lose a percent or so.
const BsdfRegistration<Plastic> plastic("plastic", "a smooth clear coat on a matte base",
                                        {.conserving = false, .delta = true});
const BsdfRegistration<RoughPlastic> rough_plastic("roughplastic", "a rough clear coat on a matte base",
                                                   {.conserving = false});

}  // namespace
}  // namespace nacre
