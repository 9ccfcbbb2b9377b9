#pragma once

#include "core/simd/functions.h"

// Isotropic facets for packs. As for Facets, wo and h are above the surface.

namespace nacre {

struct FacetTermsPack {
    /// D G / (4 cos_o): the value with its cosine, but for the Fresnel term.
    Floats value;
    /// Of wi.
    Floats pdf;
};

/// As GgxFacets.
struct GgxPack {
    Floats alpha;

    Vec3Pack stretch(const Vec3Pack& w) const { return {alpha * w.x, alpha * w.y, w.z}; }

    FacetTermsPack terms(const Vec3Pack& wo, const Vec3Pack& wi, const Vec3Pack& h) const {
        const Floats spread = sqr(h.x) + sqr(h.y) + sqr(alpha * h.z);
        const Floats pdf = sqr(alpha) / (2 * pi * sqr(spread) * (wo.z + length(stretch(wo))));
        return {pdf * 2 * wi.z / (wi.z + length(stretch(wi))), pdf};
    }

    /// Not of unit length.
    Vec3Pack sample_normal(const Vec3Pack& wo, Floats u, const SinCosPack& azimuth) const {
        const Vec3Pack view = normalize(stretch(wo));
        return stretch(below_pole(u * (1 + view.z), azimuth) + view);
    }
};

/// With the values of BeckmannFacets. Its slopes are drawn from their Gaussian, moved to the mean of the visible ones:
/// that needs no root finding, and the weights stay bounded.
struct BeckmannPack {
    Floats alpha;

    static Floats sine(const Vec3Pack& w) { return sqrt(sqr(w.x) + sqr(w.y) + 1e-30f); }

    Floats masking(const Vec3Pack& w) const {
        const Floats a = w.z / (alpha * sine(w));
        return select(a < 1.6f, a * (3.535f + 2.181f * a) / (1 + a * (2.276f + 2.577f * a)), 1);
    }

    /// The mean visible slope is alpha x this x (wo.x, wo.y). That is exact for a view from above and for a grazing
    /// one.
    Floats lean(const Vec3Pack& wo) const { return alpha / (2 * wo.z + 1.128f * alpha * sine(wo)); }

    FacetTermsPack terms(const Vec3Pack& wo, const Vec3Pack& wi, const Vec3Pack& h) const {
        const Floats per_height = 1 / (alpha * h.z);
        const Vec2Pack slope{h.x * per_height, h.y * per_height};
        const Floats exponent = sqr(slope.x) + sqr(slope.y);
        const Floats shift = lean(wo);
        const Floats scale = sqr(per_height) / (4 * pi * h.z);
        const Floats value = exp(-exponent) * scale * masking(wo) * masking(wi) / (h.z * wo.z);
        const Floats pdf =
            exp(-sqr(slope.x - shift * wo.x) - sqr(slope.y - shift * wo.y)) * scale / max(dot(wo, h), 1e-7f);
        const Mask counts = exponent < 69;
        return {select(counts, value, 0), select(counts, pdf, 0)};
    }

    /// Not of unit length.
    Vec3Pack sample_normal(const Vec3Pack& wo, Floats u, const SinCosPack& azimuth) const {
        const Floats radius = safe_sqrt(-log(1 - u));
        const Floats shift = lean(wo);
        return {alpha * (radius * azimuth.cos + shift * wo.x), alpha * (radius * azimuth.sin + shift * wo.y), 1};
    }
};

}  // namespace nacre
