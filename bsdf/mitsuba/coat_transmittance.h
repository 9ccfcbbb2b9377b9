#pragma once

#include <array>

#include "bsdf/microfacet/facets.h"

namespace nacre {

/// How much flux a rough boundary lets through, tabulated as Mitsuba does for its `roughplastic`.
struct CoatTransmittance {
    static constexpr size_t nodes = 64;

    /// From outside, at the cosines j / 63.
    std::array<float, nodes> by_cosine{};
    /// The share of diffuse light that the boundary reflects back in.
    float internal_reflectance = 0;

    CoatTransmittance() = default;
    /// By quadrature over the facets, on a grid of `resolution` squared points.
    CoatTransmittance(const Facets& facets, float eta, int resolution);

    float operator()(float cosine) const {
        const float position = cosine * (nodes - 1);
        const size_t below = std::min(static_cast<size_t>(position), nodes - 2);
        return mix(by_cosine[below], by_cosine[below + 1], position - static_cast<float>(below));
    }
};

}  // namespace nacre
