// The quadrature behind CoatTransmittance, for one coat or a pack of them.
#pragma once

#include "bsdf/fresnel.h"
#include "bsdf/mitsuba/coat_transmittance.h"

namespace nacre::generic {

/// Gives the share of the flux at this cosine that a rough boundary transmits, or else that which it reflects.
template <class Distribution, class Real>
Real integrate_coat(const Distribution& facets, Real eta, Real cosine, int resolution, bool transmits) {
    const Vector3<Real> wo{safe_sqrt(1 - sqr(cosine)), 0, cosine};
    const int count = sqr(resolution);
    Real sum = 0;
    for (int i = 0; i < count; ++i) {
        // The points form a golden-ratio lattice. The substitution puts more of them in the tails, where the facets are
        // steep.
        const float t = (static_cast<float>(i) + 0.5f) / static_cast<float>(count);
        const Vector3<Real> h = facets.sample_normal(
            wo, {t * t * (3 - 2 * t), static_cast<float>(std::fmod(i * std::numbers::phi + 0.25, 1))});
        const Real reflectance = generic::fresnel_dielectric(dot(wo, h), eta);
        const auto [wi, exists] = transmits ? refraction(wo, h, eta) : Refraction<Real>{reflect(wo, h), true};
        const auto [visible_density, normal_pdf] = facets.terms(wo, wi, h);
        const Real weight = 6 * t * (1 - t) * visible_density * dot(wo, h) / (wo.z * normal_pdf);
        sum +=
            select(exists && dot(wo, h) > 0 && normal_pdf > 0, (transmits ? 1 - reflectance : reflectance) * weight, 0);
    }
    return sum / static_cast<float>(count);
}

/// Gives a node's entry in a CoatTransmittance, and its term of the internal reflectance.
template <class Distribution, class Real>
std::pair<Real, Real> coat_at_node(const Distribution& facets, Real eta, Real node, int resolution) {
    constexpr auto nodes = static_cast<float>(CoatTransmittance::nodes);
    const Real cosine = max(node / (nodes - 1), 1e-6f);
    // The sum of those terms is about 1.4% below the integral, and Mitsuba's pictures show it.
    return {min(integrate_coat(facets, eta, cosine, resolution, true), 1),
            2 * cosine * integrate_coat(facets, 1 / eta, cosine, resolution, false) / nodes};
}

/// Fills the fields that a CoatTransmittance has.
template <class Distribution, class Real, class Table>
void tabulate_coat(const Distribution& facets, Real eta, int resolution, Table& table) {
    for (size_t node = 0; node < CoatTransmittance::nodes; ++node) {
        const auto [entering, returning] = coat_at_node(facets, eta, Real(static_cast<float>(node)), resolution);
        table.by_cosine[node] = entering;
        table.internal_reflectance += returning;
    }
}

}  // namespace nacre::generic
