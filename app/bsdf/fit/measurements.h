#pragma once

#include "app/bsdf/fit.h"

namespace nacre::fitting {

/// The target at pairs of directions, half of them drawn from its own lobes so that no highlight is missed.
class Measurements {
public:
    /// How much work goes into one look at a model.
    struct Effort {
        /// It takes the first so many.
        size_t points;
        /// A stochastic model's value is the mean of these. The logarithm of a noisy value is too low on average.
        int estimates;
    };
    static constexpr Effort quick{500, 8};
    static constexpr Effort rough{3000, 24};
    static constexpr Effort full{3000, 256};

    explicit Measurements(const LoadedBsdf& target);

    /// Their squares sum to the square of the loss.
    std::vector<float> residuals(const Bsdf& model, FitRequest::Loss kind, Effort effort) const;

    /// Gives the light that the model scatters in these directions, as a share of the target's.
    double light_of(const Bsdf& model) const;

private:
    struct Point {
        Vec3 wo;
        Vec3 wi;
        /// f cos.
        Spectrum value;
        /// The solid angle that it stands for.
        float weight;
    };

    /// Gives f cos at each point. A seed decides the estimates, so a model that changes a little does so too.
    std::vector<Spectrum> values_of(const Bsdf& bsdf, Effort effort, uint64_t seed) const;

    std::vector<Point> points_;
    double mean_square_ = 0;
};

}  // namespace nacre::fitting
