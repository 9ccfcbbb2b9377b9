#pragma once

#include <array>

#include "bsdf/microfacet/facets.h"

namespace nacre {
namespace generic {

/// Interpolates a table whose nodes are even in the cosine, from 0 to 1. `node_at` reads one by its index.
template <size_t nodes, class Real, class NodeAt>
Real interpolate_by_cosine(Real cosine, NodeAt node_at) {
    const Real position = cosine * (nodes - 1.f);
    const Index<Real> below = to_index(clamp(position, 0, nodes - 2.f));
    return mix(node_at(below), node_at(below + 1), position - to_real(below));
}

}  // namespace generic

/// How much flux a rough boundary lets through, tabulated as Mitsuba does for its `roughplastic`.
struct CoatTransmittance {
    static constexpr size_t nodes = 64;

    /// This is the share that enters from outside, at the cosines j / 63.
    std::array<float, nodes> by_cosine{};
    /// The share of diffuse light that the boundary reflects back in.
    float internal_reflectance = 0;

    CoatTransmittance() = default;
    /// Integrates over the facets, on a grid of `resolution` squared points.
    CoatTransmittance(const Facets& facets, float eta, int resolution);

    float operator()(float cosine) const {
        return generic::interpolate_by_cosine<nodes>(cosine, [&](uint32_t node) { return by_cosine[node]; });
    }
};

}  // namespace nacre
