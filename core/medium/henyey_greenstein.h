#pragma once

#include "core/medium/phase_function.h"
#include "core/sampling/warp.h"

namespace nacre::media {

/// The phase function of Henyey and Greenstein (1941), whose mean cosine is g. At 0 it is isotropic.
class HenyeyGreenstein : public PhaseFunction {
public:
    /// A float's cosine cannot resolve a narrower lobe.
    static constexpr float largest_g = 0.995f;

    explicit HenyeyGreenstein(float g) : g_(std::clamp(g, -largest_g, largest_g)) {}

    float evaluate(float cosine) const final { return value(cosine); }
    float sample_cosine(float u) const final { return inverse_cdf(u); }

    // These are the same two for a number or a pack.

    template <class Real>
    Real value(Real cosine) const {
        using namespace generic;
        const float strength = std::abs(g_);
        const Real base = sqr(1 - strength) + 2 * strength * max(1 - std::copysign(1.f, g_) * cosine, 0);
        return (1 - sqr(g_)) * sphere_pdf / (base * sqrt(base));
    }

    /// The usual form divides by g. This one is expanded so that it holds at 0, and keeps its digits near the peak.
    template <class Real>
    Real inverse_cdf(Real u) const {
        using namespace generic;
        const float strength = std::abs(g_);
        const Real divisor = 1 + strength - 2 * strength * u;
        const Real drop = 2 * sqr(1 - strength) * u * (1 + strength - strength * u) / sqr(divisor);
        return std::copysign(1.f, g_) * (1 - min(drop, 2));
    }

private:
    float g_;
};

}  // namespace nacre::media
