#include "bsdf/mitsuba/coat_transmittance.h"

#include "bsdf/fresnel.h"

namespace nacre {
namespace {

struct Shares {
    float reflected = 0;
    float transmitted = 0;
};

Shares integrate(const Facets& facets, float eta, float cosine, int resolution) {
    const Vec3 wo{safe_sqrt(1 - sqr(cosine)), 0, cosine};
    const int count = sqr(resolution);
    Shares sum;
    for (int i = 0; i < count; ++i) {
        // A golden-ratio lattice. The substitution puts more of its points in the tails, where the facets are steep.
        const float t = (static_cast<float>(i) + 0.5f) / static_cast<float>(count);
        const Vec3 h = facets.sample_normal(
            wo, {t * t * (3 - 2 * t), static_cast<float>(std::fmod(i * std::numbers::phi + 0.25, 1))});
        if (dot(wo, h) <= 0) continue;
        const auto weight = [&](const Vec3& wi) {
            const auto [visible_density, normal_pdf] = facets.terms(wo, wi, h);
            return normal_pdf > 0 ? 6 * t * (1 - t) * visible_density * dot(wo, h) / (wo.z * normal_pdf) : 0;
        };
        const float reflectance = fresnel_dielectric(dot(wo, h), eta);
        sum.reflected += reflectance * weight(reflect(wo, h));
        if (const auto wi = refract(wo, h, eta)) sum.transmitted += (1 - reflectance) * weight(*wi);
    }
    return {sum.reflected / static_cast<float>(count), sum.transmitted / static_cast<float>(count)};
}

}  // namespace

CoatTransmittance::CoatTransmittance(const Facets& facets, float eta, int resolution) {
    for (size_t node = 0; node < nodes; ++node) {
        const float cosine = std::max(static_cast<float>(node) / (nodes - 1), 1e-6f);
        by_cosine[node] = std::min(integrate(facets, eta, cosine, resolution).transmitted, 1.f);
        // This sum is about 1.4% below the integral, and Mitsuba's pictures show it.
        internal_reflectance += 2 * cosine * integrate(facets, 1 / eta, cosine, resolution).reflected / nodes;
    }
}

}  // namespace nacre
