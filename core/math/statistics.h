#pragma once

#include <algorithm>
#include <cmath>

#include "core/math/scalar.h"

namespace nacre {

/// A mean, and the variance of that mean.
struct Estimate {
    double sum = 0;
    double squares = 0;
    double count = 0;

    void add(double value) {
        sum += value;
        squares += sqr(value);
        ++count;
    }

    double mean() const { return sum / count; }
    double variance() const { return std::max(squares / count - sqr(mean()), 0.0) / std::max(count - 1, 1.0); }
};

/// What Student's t exceeds, either way, with this chance. It is Wallace's 1959 approximation: within 2% of the tables
/// at a chance of 0.05 from 3 degrees of freedom on, and too high below that.
inline double critical_t(double chance, double degrees_of_freedom) {
    double low = 0;
    for (double high = 40; high - low > 1e-9;)
        (std::erfc((low + high) / 2 / std::numbers::sqrt2) > chance ? low : high) = (low + high) / 2;
    const double v = std::min(degrees_of_freedom, 1e9);
    return std::sqrt(v * std::expm1(sqr(low * (8 * v + 3) / (8 * v + 1)) / v));
}

}  // namespace nacre
