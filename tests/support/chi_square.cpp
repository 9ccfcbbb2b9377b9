#include "tests/support/chi_square.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace nacre::test {

double chi_square_excess(std::span<const double> observed, std::span<const double> expected) {
    double statistic = 0;
    double cells = 0;
    double pooled_observed = 0;
    double pooled_expected = 0;
    for (size_t cell = 0; cell < observed.size(); ++cell) {
        if (expected[cell] < 10) {
            pooled_observed += observed[cell];
            pooled_expected += expected[cell];
        } else {
            statistic += sqr(observed[cell] - expected[cell]) / expected[cell];
            ++cells;
        }
    }
    statistic += sqr(pooled_observed - pooled_expected) / std::max(pooled_expected, 10.0);
    // Wilson and Hilferty 1931: the cube root is nearly normal.
    const double freedom = std::max(cells, 1.0);
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}

std::vector<double> integrate_cells(const std::function<double(const Vec3&)>& function, int rows, int steps) {
    std::vector<double> integrals(static_cast<size_t>(2 * rows) * rows);
    const double width = std::numbers::pi / rows;
    const int points = sqr(steps);
    tbb::parallel_for(0, 2 * rows * rows, [&](int cell) {
        const int row = cell / (2 * rows);
        for (int point = 0; point < points; ++point) {
            // A golden-ratio lattice, which unlike a grid does not line up with the edges of a density.
            const double theta = (row + (point + 0.5) / points) * width;
            const double phi = (cell % (2 * rows) + std::fmod((point + 0.5) * std::numbers::phi, 1)) * width;
            const Vec3d direction{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
            integrals[cell] += function(Vec3(direction)) * std::sin(theta) * sqr(width) / points;
        }
    });
    return integrals;
}

size_t cell_of(const Vec3& direction, int rows) {
    const auto [x, y, z] = Vec3d(direction);
    const double per_angle = rows / std::numbers::pi;
    const int row = std::min(static_cast<int>(std::atan2(std::hypot(x, y), z) * per_angle), rows - 1);
    const int column = static_cast<int>((std::atan2(y, x) + 2 * std::numbers::pi) * per_angle) % (2 * rows);
    return row * 2 * rows + column;
}

double direction_excess(const std::function<std::optional<Vec3>(Rng&)>& draw,
                        const std::function<double(const Vec3&)>& pdf, int samples, int steps) {
    constexpr int rows = 16;
    std::vector<double> expected = integrate_cells([&](const Vec3& w) { return pdf(w) * samples; }, rows, steps);
    const double successes = std::accumulate(expected.begin(), expected.end(), 0.0);
    // The failures' cell takes the quadrature's error in all the others, so both sides are padded against that.
    const double padding = 0.01 * samples;
    expected.push_back(samples - successes + padding);
    std::vector<double> observed(expected.size());
    observed.back() = padding;
    Rng rng(1);
    for (int i = 0; i < samples; ++i) {
        const auto direction = draw(rng);
        ++(direction ? observed[cell_of(*direction, rows)] : observed.back());
    }
    return chi_square_excess(observed, expected);
}

}  // namespace nacre::test
