// The parts that Mitsuba's two principled models share, after Burley 2012 and 2015.

#pragma once

#include "bsdf/brdf/brdf.h"
#include "bsdf/fresnel.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "core/scene/parameters.h"

namespace nacre::principled {

inline float schlick_weight(float cosine) { return pow5(std::clamp(1 - cosine, 0.f, 1.f)); }

/// Schlick's approximation. Towards a lower index it takes the refracted ray's cosine.
inline Spectrum schlick(Spectrum at_normal, float cosine, float eta) {
    return at_normal + (1 - at_normal) * schlick_weight(eta < 1 ? refracted_cosine(cosine, eta) : cosine);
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

    void declare(Parameters& parameters);

    /// The base colour's hue.
    Spectrum tint() const { return base_color.luminance() > 0 ? base_color / base_color.luminance() : 1; }

    Roughness alpha(float roughness_scale = 1) const {
        const float aspect = std::sqrt(1 - 0.9f * anisotropic);
        const float squared = sqr(roughness * roughness_scale);
        return {std::max(0.001f, squared / aspect), std::max(0.001f, squared * aspect)};
    }
};

/// Diffuse with retro-reflection and flattening, and sheen.
class Base final : public Brdf {
public:
    Base(const CommonSettings& settings, float diffuse_share, float sheen_share)
        : Brdf(Lobe::diffuse_reflection),
          diffuse_(settings.base_color * diffuse_share),
          sheen_(mix(Spectrum(1), settings.tint(), settings.sheen_tint) * (settings.sheen * sheen_share)),
          roughness_(settings.roughness),
          flatness_(settings.flatness) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override;
    float albedo_estimate(const Vec3& wo) const override {
        return wo.z > 0 ? diffuse_.mean() + 0.1f * sheen_.mean() : 0;
    }

private:
    Spectrum diffuse_;
    Spectrum sheen_;
    float roughness_;
    float flatness_;
};

/// GGX under a blend of metal, dielectric and tinted Fresnel terms.
class Highlight final : public Brdf {
public:
    Highlight(const CommonSettings& settings, float metallic, float eta)
        : facets_(settings.alpha()),
          metal_(settings.base_color),
          tinted_(settings.tint() * sqr((eta - 1) / (eta + 1))),
          metallic_(metallic),
          spec_tint_(settings.spec_tint),
          eta_(eta) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return evaluate(wo, wi, {}).f; }
    float pdf(const Vec3& wo, const Vec3& wi) const override { return evaluate(wo, wi, {}).pdf; }
    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return reflect(wo, facets_.sample_normal(wo, u.direction));
    }
    /// A highlight shows bright lights, so it is sampled beyond its share.
    float albedo_estimate(const Vec3& wo) const override { return wo.z > 0 ? fresnel(wo.z).mean() + 0.05f : 0; }

private:
    Spectrum fresnel(float cosine) const {
        const Spectrum dielectric =
            mix(Spectrum(fresnel_dielectric(cosine, eta_)), schlick(tinted_, cosine, eta_), spec_tint_);
        return mix(dielectric, schlick(metal_, cosine, eta_), metallic_);
    }

    GgxFacets facets_;
    Spectrum metal_;
    Spectrum tinted_;
    float metallic_;
    float spec_tint_;
    float eta_;
};

}  // namespace nacre::principled
