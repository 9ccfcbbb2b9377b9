// Minimises a sum of squares within a box. Its result follows from its arguments alone, whatever the threads.
#pragma once

#include <functional>
#include <vector>

#include "core/math/scalar.h"

namespace nacre::fitting {

using Point = std::vector<double>;
/// It gives none where there is no such model.
using Residuals = std::function<std::vector<float>(const Point&)>;

struct Problem {
    Point lowest;
    Point highest;
    Residuals residuals;
    /// If it is set, the derivatives are taken from this cheaper, noisier form of the same residuals.
    Residuals rough_residuals;
    /// Derivatives are differences over this step.
    double step = 0;
    /// It ends at a step that lowers the sum by less than this share, or after so many steps.
    double tolerance = 0;
    int most_steps = 0;
};

struct Minimum {
    Point point;
    double sum = unbounded;
    size_t evaluations = 0;
    bool is_cut_short = false;
};

/// It is infinite for none, and for a NaN.
double sum_of_squares(const std::vector<float>& residuals);

/// Levenberg (1944) and Marquardt (1963), with the variables that press against a bound held there.
Minimum levenberg_marquardt(const Problem& problem, const Point& start, size_t most_evaluations);

}  // namespace nacre::fitting
