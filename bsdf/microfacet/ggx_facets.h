#pragma once

#include "bsdf/microfacet/facets.h"
#include "core/sampling/warp.h"

namespace nacre {

namespace generic {

template <class Real>
struct Ggx {
    using Vec = Vector3<Real>;

    Alpha<Real> alpha;
    /// Masking then follows the height of a facet (Heitz 2014), and is not separable.
    bool is_correlated = false;

    Real density(const Vec& h) const { return 1 / (pi * alpha.u * alpha.v * sqr(alpha.ellipse(h) + sqr(h.z))); }
    Real masking_per_cosine(const Vec& w) const { return 2 / (abs(w.z) + length(alpha.stretch(w))); }

    FacetTerms<Real> terms(const Vec& wo, const Vec& wi, const Vec& h) const {
        const Real seen = density(h) * masking_per_cosine(wo);
        const Real both = is_correlated ? density(h) * 2 * wo.z /
                                              (wo.z * length(alpha.stretch(wi)) + abs(wi.z) * length(alpha.stretch(wo)))
                                        : seen * wo.z * masking_per_cosine(wi);
        return FacetTerms<Real>{both * abs(wi.z), seen * dot(wo, h)}.where(generic::sees_facet(wo, h) &&
                                                                           generic::sees_facet(wi, h));
    }

    /// Draws a visible normal, by Dupuy and Benyoub's spherical caps (2023).
    Vec sample_normal(const Vec& wo, const Pair<Real>& u) const {
        const Vec view = normalize(alpha.stretch(wo));
        return normalize_or(alpha.stretch(generic::sample_cap(u, 1 + view.z) + view), {0, 0, 1});
    }
};

}  // namespace generic

/// Trowbridge and Reitz's distribution, by default with separable Smith masking (Walter et al. 2007).
class GgxFacets final : public Facets {
public:
    explicit GgxFacets(Roughness alpha, bool is_correlated = false) : ggx_{alpha.widths(), is_correlated} {}

    float density(const Vec3& h) const { return ggx_.density(h); }
    /// G1 / |cos|, which stays finite at grazing angles.
    float masking_per_cosine(const Vec3& w) const { return ggx_.masking_per_cosine(w); }

    Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        const auto [visible_density, normal_pdf] = ggx_.terms(wo, wi, h);
        return {visible_density, normal_pdf};
    }

    Vec3 sample_normal(const Vec3& wo, Vec2 u) const override { return ggx_.sample_normal(wo, u); }

private:
    generic::Ggx<float> ggx_;
};

}  // namespace nacre
