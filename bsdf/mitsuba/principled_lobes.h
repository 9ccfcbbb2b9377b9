// The parts that Mitsuba's two principled models share, after Burley 2012 and 2015.

#pragma once

#include "bsdf/brdf/brdf.h"
#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/fresnel.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "core/scene/parameters.h"

namespace nacre {
class Preparation;
}

namespace nacre::generic {

template <class Real>
Real schlick_weight(Real cosine) {
    return pow5(clamp(1 - cosine, 0, 1));
}

template <class Real>
Color<Real> schlick(const Color<Real>& at_normal, Real cosine, Real eta) {
    if (any(eta < 1)) cosine = select(eta < 1, generic::refracted_cosine(cosine, eta), cosine);
    return at_normal + (1 - at_normal) * schlick_weight(cosine);
}

/// A luminance below 0 stands for the colour's own.
template <class Real>
Color<Real> hue_of(const Color<Real>& color, Real luminance) {
    luminance = select(luminance < 0, color.luminance(), luminance);
    return select(luminance > 0, color / luminance, Color<Real>(1));
}

template <class Real>
Alpha<Real> principled_alpha(Real roughness, Real anisotropic) {
    const Real aspect = sqrt(1 - 0.9f * anisotropic);
    return {max(sqr(roughness) / aspect, 0.001f), max(sqr(roughness) * aspect, 0.001f)};
}

/// In these two, `settings` has the fields of principled::CommonSettings, and directions are above the surface.
template <class Real>
class PrincipledBase {
public:
    using Vec = Vector3<Real>;

    PrincipledBase(const auto& settings, Real diffuse_share, Real sheen_share)
        : diffuse_(settings.base_color * diffuse_share),
          sheen_(mix(Color<Real>(1), hue_of<Real>(settings.base_color, settings.base_luminance), settings.sheen_tint) *
                 (settings.sheen * sheen_share)),
          roughness_(settings.roughness),
          flatness_(settings.flatness) {}

    Color<Real> eval(const Vec& wo, const Vec& wi) const {
        const Real d = dot(wo, normalize(wo + wi));
        const Real in = schlick_weight(wi.z);
        const Real out = schlick_weight(wo.z);
        const Real retro = 2 * roughness_ * sqr(d);
        const Real plain = (1 - in / 2) * (1 - out / 2) + retro * (in + out + in * out * (retro - 1));
        const Real flattened = mix(Real(1), retro / 2, in) * mix(Real(1), retro / 2, out);
        const Real flat = 1.25f * (flattened * (1 / (wi.z + wo.z) - 0.5f) + 0.5f);
        return diffuse_ * (mix(plain, flat, flatness_) * inv_pi) + sheen_ * schlick_weight(d);
    }

    Real albedo_estimate(const Vec& wo) const { return select(wo.z > 0, diffuse_.mean() + 0.1f * sheen_.mean(), 0); }

private:
    Color<Real> diffuse_;
    Color<Real> sheen_;
    Real roughness_;
    Real flatness_;
};

template <class Real>
class PrincipledHighlight {
public:
    using Vec = Vector3<Real>;

    PrincipledHighlight(const auto& settings, Real metallic, Real eta)
        : facets_{principled_alpha(settings.roughness, settings.anisotropic)},
          metal_(settings.base_color),
          tinted_(hue_of<Real>(settings.base_color, settings.base_luminance) * sqr((eta - 1) / (eta + 1))),
          metallic_(metallic),
          spec_tint_(settings.spec_tint),
          eta_(eta) {}

    Value<Real> evaluate(const Vec& wo, const Vec& wi) const {
        const Vec h = normalize(wo + wi);
        const auto [f, pdf] = torrance_sparrow(facets_, wo, wi, h);
        return {f * fresnel(dot(wo, h)), pdf};
    }

    Vec sample_direction(const Vec& wo, const Pair<Real>& u) const { return reflect(wo, facets_.sample_normal(wo, u)); }

    /// A highlight shows bright lights, so it is sampled beyond its share.
    Real albedo_estimate(const Vec& wo) const { return select(wo.z > 0, fresnel(wo.z).mean() + 0.05f, 0); }

private:
    Color<Real> fresnel(Real cosine) const {
        const Color<Real> plain = generic::fresnel_dielectric(cosine, eta_);
        return mix(mix(plain, schlick(tinted_, cosine, eta_), spec_tint_), schlick(metal_, cosine, eta_), metallic_);
    }

    Ggx<Real> facets_;
    Color<Real> metal_;
    Color<Real> tinted_;
    Real metallic_;
    Real spec_tint_;
    Real eta_;
};

}  // namespace nacre::generic

namespace nacre::principled {

inline float schlick_weight(float cosine) { return generic::schlick_weight(cosine); }

/// Schlick's approximation. Towards a lower index it takes the refracted ray's cosine.
inline Spectrum schlick(Spectrum at_normal, float cosine, float eta) {
    return generic::schlick(at_normal, cosine, eta);
}

struct CommonSettings {
    Spectrum base_color = 0.5f;
    float roughness = 0.5f;
    float anisotropic = 0;
    float spec_trans = 0;
    float spec_tint = 0;
    float sheen = 0;
    float sheen_tint = 0;
    float flatness = 0;
    /// In a spectral render this is the luminance of the base colour in RGB.
    float base_luminance = -1;

    void declare(Parameters& parameters);
    void follow_luminance(const Preparation& preparation);

    /// The base colour's hue.
    Spectrum tint() const { return generic::hue_of<float>(base_color, base_luminance); }

    Roughness alpha(float roughness_scale = 1) const {
        const auto [u, v] = generic::principled_alpha(roughness * roughness_scale, anisotropic);
        return {u, v};
    }
};

/// Diffuse with retro-reflection and flattening, and sheen.
class Base final : public Brdf {
public:
    Base(const CommonSettings& settings, float diffuse_share, float sheen_share)
        : Brdf(Lobe::diffuse_reflection), model_(settings, diffuse_share, sheen_share) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return model_.eval(wo, wi); }
    float albedo_estimate(const Vec3& wo) const override { return model_.albedo_estimate(wo); }

private:
    generic::PrincipledBase<float> model_;
};

/// GGX under a blend of metal, dielectric and tinted Fresnel terms.
class Highlight final : public Brdf {
public:
    Highlight(const CommonSettings& settings, float metallic, float eta) : model_(settings, metallic, eta) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        return is_above(wo) && is_above(wi) ? generic::to_scalar(model_.evaluate(wo, wi)) : BsdfValue{};
    }
    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return evaluate(wo, wi, {}).f; }
    float pdf(const Vec3& wo, const Vec3& wi) const override { return evaluate(wo, wi, {}).pdf; }
    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return model_.sample_direction(wo, u.direction);
    }
    float albedo_estimate(const Vec3& wo) const override { return model_.albedo_estimate(wo); }

private:
    generic::PrincipledHighlight<float> model_;
};

}  // namespace nacre::principled
