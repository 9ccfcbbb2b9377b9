#pragma once

#include "bsdf/brdf/brdf.h"
#include "bsdf/fresnel.h"

namespace nacre {
namespace generic {

template <class Real>
Real reflected_pdf(Real half_vector_pdf, const Vector3<Real>& wo, const Vector3<Real>& h) {
    return half_vector_pdf / (4 * max(dot(wo, h), least_cosine));
}

template <class Real>
Real specular_albedo_estimate(const Color<Real>& tint, const Color<Real>& fresnel, const Vector3<Real>& wo) {
    return select(wo.z > 0, (tint * max(fresnel, 0.02f)).mean(), 0);
}

}  // namespace generic

/// A highlight: a tint, times a Fresnel term at the half vector, times a shape that the model gives.
class SpecularBrdf : public Brdf {
public:
    SpecularBrdf(Spectrum tint, const Fresnel& fresnel, Lobe lobes = Lobe::glossy_reflection)
        : Brdf(lobes), tint_(tint), fresnel_(fresnel) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (!is_above(wo) || !is_above(wi)) return {};
        const Vec3 h = normalize(wo + wi);
        BsdfValue value = shape(wo, wi, h);
        value.f *= reflectance(dot(wo, h), context);
        return value;
    }

    Spectrum eval(const Vec3& wo, const Vec3& wi) const final { return evaluate(wo, wi, {}).f; }
    float pdf(const Vec3& wo, const Vec3& wi) const final { return evaluate(wo, wi, {}).pdf; }
    float albedo_estimate(const Vec3& wo) const override {
        return generic::specular_albedo_estimate(tint_, fresnel_(wo.z), wo);
    }

    std::optional<Substrate> substrate() const override { return fresnel_.substrate(); }

protected:
    /// f with a tint and a Fresnel term of 1, and the density of `sample_direction`. `h` is the half vector.
    virtual BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const = 0;

    Spectrum reflectance(float cosine, const BsdfContext& context) const {
        return tint_ * (context.coating == nullptr
                            ? fresnel_(cosine)
                            : context.coating->split(cosine, fresnel_.substrate(), true).reflected);
    }

    /// The density of wi when wo is reflected about a half vector that was drawn with `half_vector_pdf`.
    static float reflected_pdf(float half_vector_pdf, const Vec3& wo, const Vec3& h) {
        return generic::reflected_pdf(half_vector_pdf, wo, h);
    }

private:
    Spectrum tint_;
    Fresnel fresnel_;
};

}  // namespace nacre
