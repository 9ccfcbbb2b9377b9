#pragma once

#include "bsdf/microfacet/facets.h"
#include "core/sampling/warp.h"

namespace nacre {

/// Trowbridge and Reitz's distribution, with separable Smith masking (Walter et al. 2007).
class GgxFacets final : public Facets {
public:
    explicit GgxFacets(Roughness alpha) : alpha_(alpha) {}

    float density(const Vec3& h) const { return 1 / (pi * alpha_.u * alpha_.v * sqr(alpha_.ellipse(h) + sqr(h.z))); }

    /// G1 / |cos|, which stays finite at grazing angles.
    float masking_per_cosine(const Vec3& w) const { return 2 / (std::abs(w.z) + length(alpha_.stretch(w))); }

    Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        if (!sees_facet(wo, h) || !sees_facet(wi, h)) return {};
        const float seen = density(h) * masking_per_cosine(wo);
        return {seen * wo.z * masking_per_cosine(wi) * std::abs(wi.z), seen * dot(wo, h)};
    }

    /// Visible normals, by Dupuy and Benyoub's spherical caps (2023).
    Vec3 sample_normal(const Vec3& wo, Vec2 u) const override {
        const Vec3 view = normalize(alpha_.stretch(wo));
        return normalize_or(alpha_.stretch(sample_cap(u, 1 + view.z) + view), {0, 0, 1});
    }

private:
    Roughness alpha_;
};

}  // namespace nacre
