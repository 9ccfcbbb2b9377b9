#include "bsdf/btdf/dielectric_pack.h"
#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/mitsuba/principled_lobes.h"
#include "bsdf/wrappers/composite_bsdf.h"
#include "bsdf/wrappers/composite_pack.h"
#include "bsdf/wrappers/without_front_reflection.h"

namespace nacre::principled {
namespace {

/// GTR with gamma = 1 under GGX's masking. As in Mitsuba, it is not divided by the cosines.
template <class Real>
class ClearcoatLobe {
public:
    using Vec = Vector3<Real>;

    ClearcoatLobe(Real gloss, Real eta) : alpha_squared_(sqr(mix(Real(0.1f), Real(0.001f), gloss))), eta_(eta) {
        using std::log;
        log_ = log(alpha_squared_);
    }

    generic::Value<Real> evaluate(const Vec& wo, const Vec& wi) const {
        const Vec h = normalize(wo + wi);
        const Real density = (alpha_squared_ - 1) / (pi * log_ * (sqr(h.x) + sqr(h.y) + alpha_squared_ * sqr(h.z)));
        const generic::Ggx<Real> masking{{0.25f, 0.25f}};
        return {generic::schlick(0.04f, dot(wo, h), eta_) *
                    (density * masking.masking_per_cosine(wo) * wo.z * masking.masking_per_cosine(wi) * wi.z / 4),
                density * h.z / (2 * length(wo + wi))};
    }

    Vec sample_direction(const Vec& wo, const generic::Pair<Real>& u) const {
        using std::expm1;
        const Real sin_squared = alpha_squared_ * expm1(-log_ * u.x) / (1 - alpha_squared_);
        return reflect(wo, generic::spherical_direction(safe_sqrt(sin_squared), safe_sqrt(1 - sin_squared), u.y));
    }

    Real albedo_estimate(const Vec& wo) const {
        using generic::select;
        return select(wo.z > 0, Real(0.1f), 0);
    }

private:
    Real alpha_squared_;
    Real log_;
    Real eta_;
};

class Clearcoat final : public Brdf {
public:
    explicit Clearcoat(const ClearcoatLobe<float>& model) : model_(model) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return model_.evaluate(wo, wi).f; }
    float pdf(const Vec3& wo, const Vec3& wi) const override { return model_.evaluate(wo, wi).pdf; }
    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return model_.sample_direction(wo, u.direction);
    }
    float albedo_estimate(const Vec3& wo) const override { return model_.albedo_estimate(wo); }

private:
    ClearcoatLobe<float> model_;
};

/// Makes a BsdfPack of one of the reflecting lobes.
template <class Model, Lobe lobe>
class LobePack final : public BsdfPack {
public:
    template <class... Arguments>
    explicit LobePack(const Vec3Pack& to_viewer, const Arguments&... arguments)
        : BsdfPack(to_viewer), model_(arguments...) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        return model_.evaluate(wo, wi).where(is_reflection(wi));
    }
    DirectionPack sample(const Vec2Pack& u, Floats /*lobe*/) const override {
        return DirectionPack::reflected(model_.sample_direction(wo, u), lobe).where(generic::is_above(wo));
    }
    Floats albedo_estimate() const override { return model_.albedo_estimate(wo); }

private:
    Model model_;
};

struct CosineSampledBase : generic::PrincipledBase<Floats> {
    using PrincipledBase::PrincipledBase;

    BsdfValuePack evaluate(const Vec3Pack& wo, const Vec3Pack& wi) const {
        return {eval(wo, wi), generic::cosine_hemisphere_pdf(wi)};
    }
    static Vec3Pack sample_direction(const Vec3Pack& /*wo*/, const Vec2Pack& u) {
        return generic::sample_cosine_hemisphere<Floats>(u);
    }
};

/// Does for packs what WithoutFrontReflection does.
class InnerGlassPack final : public BsdfPack {
public:
    InnerGlassPack(const Vec3Pack& to_viewer, const GlassPack& glass, const FacetsPack& facets)
        : BsdfPack(to_viewer), glass_(wo, glass, facets) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        return any(is_kept(wi)) ? glass_.evaluate(wi).where(is_kept(wi)) : BsdfValuePack{};
    }
    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        const DirectionPack sample = glass_.sample(u, lobe);
        return sample.where(is_kept(sample.wi));
    }

private:
    Mask is_kept(const Vec3Pack& wi) const { return wo.z < 0 || wi.z < 0; }

    RoughDielectricPack glass_;
};

/// How much of each lobe there is.
template <class Real>
struct Shares {
    Real base;
    Real diffuse;
    Real sheen;
    Real highlight;
    Real glass;

    // As in Mitsuba, whole glass has no sheen, and an index of 1 takes even a metal's highlight away.
    Shares(Real metallic, Real spec_trans, Real eta)
        : base(1 - metallic), diffuse(1 - spec_trans), glass(base * spec_trans) {
        using generic::select;
        sheen = select(spec_trans < 1, Real(1), 0);
        highlight = select(eta == 1, 0, Real(1));
    }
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
        parameters.add(specular, "specular", "reflectance at normal incidence over 0.08; 0.5 if left out", {0, 12})
            .given(has_specular);
        parameters.add(eta, "eta", "the index, instead of specular", {0.1, 10}).given(has_eta);
        parameters.add(clearcoat, "clearcoat", "a second, white highlight", {0, 10});
        parameters.add(clearcoat_gloss, "clearcoat_gloss", "sharpens it", unit_range);
        parameters.ignore("main_specular_sampling_rate");
        parameters.ignore("clearcoat_sampling_rate");
    }

    void prepare(const Preparation& preparation) {
        follow_luminance(preparation);
        if (has_specular && has_eta) throw InputError("give either specular or eta, not both");
        transmits = spec_trans > 0;
    }

    /// `given` is the value of `eta` or of `specular`, whichever counts.
    template <class Real>
    Real index(Real given) const {
        using generic::select, std::sqrt;
        // Mitsuba keeps glass away from an index of 1.
        if (has_eta) return select(transmits && given == 1, 1.001f, given);
        return 2 / (1 - sqrt(0.08f * select(transmits && given == 0, 0.001f, given))) - 1;
    }

    const Bsdf& build(Arena& arena) const {
        const float n = index(has_eta ? eta : specular);
        const Shares shares(metallic, spec_trans, n);
        const Bsdf* glass = nullptr;
        if (shares.glass > 0) {
            glass = &arena.make<WithoutFrontReflection>(arena.make<RoughDielectric>(
                &arena.make<GgxFacets>(alpha()), Btdf::Indices{n, 1}, Btdf::Tints{1, sqrt(base_color)}));
        }
        const Bsdf* coat = clearcoat > 0 ? &arena.make<Clearcoat>(ClearcoatLobe(clearcoat_gloss, n)) : nullptr;
        return CompositeBsdf::sum({{&arena.make<Base>(*this, shares.diffuse, shares.sheen), shares.base},
                                   {&arena.make<Highlight>(*this, metallic, n), shares.highlight},
                                   {coat, clearcoat},
                                   {glass, shares.glass}},
                                  arena);
    }

    const BsdfPack& pack(const PackInputs& at) const {
        const struct {
            SpectrumPack base_color;
            Floats roughness, anisotropic, spec_tint, sheen, sheen_tint, flatness, base_luminance;
        } here{at(base_color), at(roughness),  at(anisotropic), at(spec_tint),
               at(sheen),      at(sheen_tint), at(flatness),    at(base_luminance)};
        const Floats n = index(at(has_eta ? eta : specular));
        const Floats metal = at(metallic);
        const Shares shares(metal, at(spec_trans), n);
        auto& sum = at.points.make<CompositePack>(at);
        sum.add(shares.base, [&]() -> auto& {
            return at.make<LobePack<CosineSampledBase, Lobe::diffuse_reflection>>(here, shares.diffuse, shares.sheen);
        });
        sum.add(shares.highlight, [&]() -> auto& {
            return at.make<LobePack<generic::PrincipledHighlight<Floats>, Lobe::glossy_reflection>>(here, metal, n);
        });
        sum.add(at(clearcoat), [&]() -> auto& {
            return at.make<LobePack<ClearcoatLobe<Floats>, Lobe::glossy_reflection>>(at(clearcoat_gloss), n);
        });
        sum.add(shares.glass, [&]() -> auto& {
            return at.make<InnerGlassPack>(
                GlassPack{n, 1, 1, sqrt(here.base_color)},
                FacetsPack{FacetSettings::Family::ggx, generic::principled_alpha(here.roughness, here.anisotropic)});
        });
        return sum;
    }
};

const PackedBsdfRegistration<Principled> registration(
    "principled", "Disney's model as Mitsuba has it, which Blender's exporter writes",
    {.conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre::principled
