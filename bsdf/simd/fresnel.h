#pragma once

#include "core/simd/pack.h"

// Those of bsdf/fresnel.h, for packs and one channel.

namespace nacre {

inline Floats fresnel_dielectric(Floats cosine, Floats eta) {
    // The cosine of the refracted ray, times eta.
    const Floats far = safe_sqrt(sqr(eta) - 1 + sqr(cosine));
    const Floats near = sqr(eta) * cosine;
    const Floats sum = sqr((cosine - far) * (near + far)) + sqr((near - far) * (cosine + far));
    return select(far > 0, sum / (2 * sqr((cosine + far) * (near + far))), 1);
}

inline Floats fresnel_conductor(Floats cosine, Floats eta, Floats k) {
    const Floats cos2 = clamp(sqr(cosine), 1e-12f, 1);
    const Floats sin2 = 1 - cos2;
    const Floats difference = eta * eta - k * k - sin2;
    const Floats sum = sqrt(difference * difference + 4 * sqr(eta * k));
    const Floats cross = safe_sqrt(2 * cos2 * (sum + difference));
    const Floats common = cos2 * sum + sqr(sin2) + std::numeric_limits<float>::min();
    return max((sum + cos2 - cross) / (sum + cos2 + cross) * (common / (common + cross * sin2)), 0);
}

}  // namespace nacre
