// Distances in a homogeneous medium, for one path or a pack.

#pragma once

#include "core/colour/spectrum.h"
#include "core/math/generic.h"

namespace nacre::media {

/// Draws the distance to the next scattering. One channel decides it, and the balance heuristic weighs the three
/// (Chiang, Kutz and Burley 2016). The channel is chosen by the path's throughput, whose sum then cannot grow.
template <class Real>
class FreeFlight {
public:
    using Color = generic::Color<Real>;

    FreeFlight(const Color& sigma_t, const Color& sigma_s, const Color& throughput)
        : sigma_t_(sigma_t), sigma_s_(sigma_s), rate_(sqrt(sigma_t * sigma_s)) {
        const Color size = max(throughput, Color(1e-30f));
        chances_ = size / (3 * size.mean());
    }

    /// It may be infinite.
    Real sample(Real channel, Real u) const {
        using namespace generic;
        const auto [first, second, third] = channels_of(chances_);
        const auto [red, green, blue] = channels_of(rate_);
        const Real rate = select(channel < first, red, select(channel < first + second, green, blue));
        return select(rate > 0, -log(1 - u) / rate, Real(infinity));
    }

    Real pdf(Real distance) const { return 3 * (chances_ * rate_ * decay(rate_, distance)).mean(); }

    /// Weighs a path that scatters at this distance, or else gets that far.
    Color weight(Real distance, generic::Bool<Real> scatters) const {
        using namespace generic;
        const Color survival = chances_ * decay(rate_, distance);
        const Real density = 3 * select(scatters, survival * rate_, survival).mean();
        return select(scatters, sigma_s_, Color(1)) * decay(sigma_t_, distance) / max(density, 1e-30f);
    }

    /// Gives the transmittance. The distance may be infinite.
    static Color decay(const Color& sigma, Real distance) {
        using generic::min;
        return exp(sigma * Color(-min(distance, 1e30f)));
    }

private:
    Color sigma_t_;
    Color sigma_s_;
    /// Collisions are drawn at the geometric mean of the two coefficients. A medium that only absorbs then adds no
    /// noise, and one that mostly scatters keeps its weights near its albedo.
    Color rate_;
    Color chances_;
};

}  // namespace nacre::media
