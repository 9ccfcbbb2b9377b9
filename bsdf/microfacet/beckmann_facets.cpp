#include "bsdf/microfacet/beckmann_facets.h"

#include "bsdf/microfacet/gaussian_slopes.h"

namespace nacre {
namespace {

/// From this steepness up no facet is hidden, and drawing from all normals adds little variance, while
/// it saves the root finding that visible normals need.
constexpr float steep = 4;
constexpr float root_pi = 1.7724539f;

float fitted_masking(float a) { return a < 1.6f ? a * (3.535f + 2.181f * a) / (1 + a * (2.276f + 2.577f * a)) : 1; }

/// The integral, up to x, of (a - t) exp(-t^2): the unnormalised CDF of the slopes that are seen along the view.
float visible_slope_integral(float a, float x) { return (a * root_pi * std::erfc(-x) + std::exp(-x * x)) / 2; }

/// Solves for the slope at which that CDF reaches `u`, by Newton's method on its logarithm. That is concave, so from
/// the left of the root each step stays on the left and closes in.
float sample_visible_slope(float a, float u) {
    const float target = std::max(u, 1e-7f) * visible_slope_integral(a, a);
    // At this slope the exponential term alone makes up the target, and Mills's ratio bounds the other.
    float x = -safe_sqrt(std::log((0.5f + a * root_pi / 2) / target));
    for (int step = 0; step < 16; ++step) {
        const float reached = visible_slope_integral(a, x);
        const float shortfall = std::log(target / reached);
        if (shortfall < 2e-5f) break;
        x = std::min(x + shortfall * reached / std::max((a - x) * std::exp(-x * x), 1e-20f), a);
    }
    return x;
}

/// The slope across the view, which is Gaussian: the inverse error function, by Giles's polynomials (2010).
float sample_cross_slope(float u) {
    const float x = std::clamp(2 * u - 1, -0.9999999f, 0.9999999f);
    const float w = -std::log((1 - x) * (1 + x));
    const auto polynomial = [](float t, std::initializer_list<float> coefficients) {
        float sum = 0;
        for (const float coefficient : coefficients) sum = sum * t + coefficient;
        return sum;
    };
    if (w < 5) {
        return x * polynomial(w - 2.5f, {2.81022636e-8f, 3.43273939e-7f, -3.5233877e-6f, -4.39150654e-6f, 2.1858087e-4f,
                                         -1.25372503e-3f, -4.17768164e-3f, 0.246640727f, 1.50140941f});
    }
    return x * polynomial(std::sqrt(w) - 3, {-2.00214257e-4f, 1.00950558e-4f, 1.34934322e-3f, -3.67342844e-3f,
                                             5.73950773e-3f, -7.6224613e-3f, 9.43887047e-3f, 1.00167406f, 2.83297682f});
}

}  // namespace

float BeckmannFacets::steepness(const Vec3& w) const {
    const Vec3 stretched = alpha_.stretch(w);
    return std::abs(w.z) / std::sqrt(sqr(stretched.x) + sqr(stretched.y) + 1e-30f);
}

Facets::Terms BeckmannFacets::terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const {
    if (!sees_facet(wo, h) || !sees_facet(wi, h)) return {};
    const float density = gaussian_slope_density(alpha_, h);
    if (density == 0) return {};
    const float a = steepness(wo);
    const float visible_density = density * fitted_masking(a) * fitted_masking(steepness(wi));
    if (a >= steep) return {visible_density, density * h.z};
    // The sampler follows the exact masking function, so its density must too.
    const float exact_masking = a * root_pi / visible_slope_integral(a, a);
    return {visible_density, density * exact_masking * dot(wo, h) / wo.z};
}

Vec3 BeckmannFacets::sample_normal(const Vec3& wo, Vec2 u) const {
    const float a = steepness(wo);
    if (a >= steep) return sample_gaussian_slope(alpha_, u);
    // Heitz and d'Eon 2014: where the roughness is 1, the slopes along and across the view are independent.
    const Vec3 ahead = normalize(alpha_.stretch({wo.x, wo.y, 0}));
    const Vec3 across{-ahead.y, ahead.x, 0};
    return normalize(
        alpha_.stretch(Vec3{0, 0, 1} - ahead * sample_visible_slope(a, u.x) - across * sample_cross_slope(u.y)));
}

}  // namespace nacre
