#pragma once

#include "bsdf/microfacet/gaussian_slopes.h"

namespace nacre::generic {

/// The formulas of BeckmannFacets, for one path or a pack.
template <class Real>
struct Beckmann {
    using Vec = Vector3<Real>;

    Alpha<Real> alpha;

    FacetTerms<Real> terms(const Vec& wo, const Vec& wi, const Vec& h) const {
        const Real density = gaussian_slope_density(alpha, h);
        const Bool<Real> counts = generic::sees_facet(wo, h) && generic::sees_facet(wi, h) && density != 0;
        if (!any(counts)) return {};
        const Real a = steepness(wo);
        Real pdf = density * h.z;
        if (any(a < steep)) {
            // The sampler follows the exact masking function, so its density must too.
            pdf = select(a < steep, density * a * root_pi * dot(wo, h) / (visible_slope_integral(a, a) * wo.z), pdf);
        }
        return FacetTerms<Real>{density * fitted_masking(a) * fitted_masking(steepness(wi)), pdf}.where(counts);
    }

    Vec sample_normal(const Vec& wo, const Pair<Real>& u) const {
        const Real a = steepness(wo);
        const Bool<Real> hides_facets = a < steep;
        const Vec any_normal = any(!hides_facets) ? sample_gaussian_slope(alpha, u) : Vec{};
        if (!any(hides_facets)) return any_normal;
        // Heitz and d'Eon 2014: where the roughness is 1, the slopes along and across the view are independent.
        const Vec ahead = normalize(alpha.stretch({wo.x, wo.y, 0}));
        const Vec across{-ahead.y, ahead.x, 0};
        const Vec slopes = ahead * sample_visible_slope(a, u.x, hides_facets) + across * sample_cross_slope(u.y);
        return select(hides_facets, normalize(alpha.stretch(Vec{0, 0, 1} - slopes)), any_normal);
    }

    /// From this steepness up no facet is hidden, and drawing from all normals adds little variance, while it saves the
    /// root finding that visible normals need.
    static constexpr float steep = 4;
    static constexpr float root_pi = 1.7724539f;

    /// Gives cot(theta) / alpha: the slope of a direction, in units of the facets' slopes.
    Real steepness(const Vec& w) const {
        const Vec stretched = alpha.stretch(w);
        return abs(w.z) / sqrt(sqr(stretched.x) + sqr(stretched.y) + 1e-30f);
    }

    static Real fitted_masking(Real a) {
        if (!any(a < 1.6f)) return 1;
        return select(a < 1.6f, a * (3.535f + 2.181f * a) / polynomial(a, 1.f, 2.276f, 2.577f), 1);
    }

    /// Integrates (a - t) exp(-t^2) up to x, which is the unnormalised CDF of the slopes that are seen along the view.
    static Real visible_slope_integral(Real a, Real x) { return (a * root_pi * erfc(-x) + exp(-x * x)) / 2; }

    /// Solves for the slope at which that CDF reaches `u`, by Newton's method on its logarithm. That is concave, so
    /// from the left of the root each step stays on the left and closes in.
    static Real sample_visible_slope(Real a, Real u, Bool<Real> is_sought) {
        const Real target = max(u, 1e-7f) * visible_slope_integral(a, a);
        // At this slope the exponential term alone makes up the target, and Mills's ratio bounds the other.
        Real x = -safe_sqrt(log((0.5f + a * (root_pi / 2)) / target));
        for (int step = 0; step < 16; ++step) {
            const Real reached = visible_slope_integral(a, x);
            const Real shortfall = log(target / reached);
            is_sought = is_sought && shortfall >= 2e-5f;
            if (!any(is_sought)) break;
            x = select(is_sought, min(x + shortfall * reached / max((a - x) * exp(-x * x), 1e-20f), a), x);
        }
        return x;
    }

    /// The slope across the view is Gaussian, so this is the inverse error function, by Giles's polynomials (2010).
    static Real sample_cross_slope(Real u) {
        const Real x = clamp(2 * u - 1, -0.9999999f, 0.9999999f);
        const Real w = -log((1 - x) * (1 + x));
        const Real middle = polynomial(w - 2.5f, 1.50140941f, 0.246640727f, -4.17768164e-3f, -1.25372503e-3f,
                                       2.1858087e-4f, -4.39150654e-6f, -3.5233877e-6f, 3.43273939e-7f, 2.81022636e-8f);
        if (!any(w >= 5)) return x * middle;
        const Real tail = polynomial(sqrt(w) - 3, 2.83297682f, 1.00167406f, 9.43887047e-3f, -7.6224613e-3f,
                                     5.73950773e-3f, -3.67342844e-3f, 1.34934322e-3f, 1.00950558e-4f, -2.00214257e-4f);
        return x * select(w >= 5, tail, middle);
    }
};

}  // namespace nacre::generic
