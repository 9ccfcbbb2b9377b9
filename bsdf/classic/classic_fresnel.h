#pragma once

#include <algorithm>

#include "core/math/scalar.h"

namespace nacre {

/// The approximation for a conductor that neglects sin^2 beside |eta + i k|^2.
inline float classic_conductor(float cosine, float eta, float k) {
    const float size = sqr(eta) + sqr(k);
    const float cross = 2 * eta * cosine;
    const float perpendicular = (size - cross + sqr(cosine)) / std::max(size + cross + sqr(cosine), 1e-30f);
    const float parallel = (size * sqr(cosine) - cross + 1) / (size * sqr(cosine) + cross + 1);
    return std::clamp((perpendicular + parallel) / 2, 0.f, 1.f);
}

/// Schlick 1994. The cosine is on the side of the lower index.
inline float schlick(float cosine, float eta) {
    return mix(sqr((eta - 1) / (eta + 1)), 1.f, pow5(1 - std::min(cosine, 1.f)));
}

}  // namespace nacre
