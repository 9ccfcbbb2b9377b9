// A clear coat over a matte base, with the light that bounces between them summed in closed form.
#pragma once

#include "bsdf/brdf/ideal_mirror.h"
#include "bsdf/bsdf_pack.h"

namespace nacre {

/// The base as one viewer or a pack of them sees it.
template <class Real>
struct BaseUnderCoat {
    /// This is the matte part's albedo, before the light leaves through the coat.
    generic::Color<Real> albedo;
    Real coat_chance;

    /// `entering` is the coat's transmittance towards the viewer.
    BaseUnderCoat(const generic::Color<Real>& base, Real entering, Real coat_tint) : albedo(base * entering) {
        using generic::max, generic::select;
        // A highlight carries little of the flux but shows bright lights, so it is sampled beyond its share.
        const Real coat = 2 * max(1 - entering, 0.01f) * coat_tint;
        coat_chance = select(coat > 0, coat / (coat + albedo.mean()), 0);
    }

    generic::Value<Real> add_to(const generic::Value<Real>& coat, const Vector3<Real>& wi, Real leaving) const {
        return {coat.f + albedo * (leaving * inv_pi), mix(generic::cosine_hemisphere_pdf(wi), coat.pdf, coat_chance)};
    }
};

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
        return generic::to_scalar(
            seen_from(wo).add_to(generic::from_scalar(coat_.evaluate(wo, wi, context)), wi, transmittance_(wi.z)));
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        if (wo.z <= 0) return std::nullopt;
        const float chance = seen_from(wo).coat_chance;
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

    BaseUnderCoat<float> seen_from(const Vec3& wo) const { return {base_, transmittance_(wo.z), coat_tint_}; }

    Coat coat_;
    Spectrum base_;
    Transmittance transmittance_;
    float coat_tint_;
};

template <class Transmittance>
class CoatedDiffusePack final : public BsdfPack {
public:
    CoatedDiffusePack(const Vec3Pack& to_viewer, const SpectrumPack& base, Transmittance transmittance,
                      Floats coat_tint, const BsdfPack& coat)
        : BsdfPack(to_viewer),
          base_(base, transmittance(wo.z), coat_tint),
          mean_base_(base.mean()),
          transmittance_(transmittance),
          coat_(coat) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        return base_.add_to(coat_.evaluate(wi), wi, transmittance_(wi.z)).where(wo.z > 0 && wi.z > 0);
    }

    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        const DirectionPack matte =
            DirectionPack::reflected(generic::sample_cosine_hemisphere<Floats>(u), Lobe::diffuse_reflection)
                .where(wo.z > 0);
        const Mask takes_coat = lobe < base_.coat_chance;
        if (!any(takes_coat)) return matte;
        DirectionPack coat = coat_.sample(u, lobe);
        coat.delta.pdf = base_.coat_chance;
        return select(takes_coat, coat, matte);
    }

    Floats albedo_estimate() const override { return mean_base_ + coat_.albedo_estimate(); }

private:
    BaseUnderCoat<Floats> base_;
    Floats mean_base_;
    Transmittance transmittance_;
    const BsdfPack& coat_;
};

}  // namespace nacre
