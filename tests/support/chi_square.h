// Pearson's test of whether samples follow a density.

#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/math/vector.h"
#include "core/sampling/rng.h"

namespace nacre::test {

/// How many standard deviations the statistic lies above its mean. Cells that expect few samples are pooled.
double chi_square_excess(std::span<const double> observed, std::span<const double> expected);

/// Chance exceeds this once in a million tests.
inline constexpr double chi_square_limit = 4.75;

/// The integral of a function over each cell of a grid on the sphere, whose rows are even in the polar angle.
std::vector<double> integrate_cells(const std::function<double(const Vec3&)>& function, int rows, int steps);
size_t cell_of(const Vec3& direction, int rows);

/// `draw` may fail, and its failures are one more cell. `steps` sets the quadrature, which a sharp density needs finer.
double direction_excess(const std::function<std::optional<Vec3>(Rng&)>& draw,
                        const std::function<double(const Vec3&)>& pdf, int samples = 40000, int steps = 12);

}  // namespace nacre::test
