#include "bsdf/brdf/htsg_tables.h"

#include <numbers>

namespace nacre {
namespace {

/// ln T. The terms have one peak, so the sum starts there and walks outwards.
double log_series(double g, double e) {
    const auto ratio = [&](double m) { return g * m / sqr(m + 1) * std::exp(std::min(e / (m * (m + 1)), 600.0)); };
    double peak = 1;
    while (ratio(peak) >= 1) peak = std::floor(peak * 1.02) + 1;
    double sum = 1;
    for (double m = peak, term = 1; term > 1e-6 * sum; ++m) sum += term *= ratio(m);
    for (double m = peak - 1, term = 1; m >= 1 && term > 1e-6 * sum; --m) sum += term /= ratio(m);
    return peak * std::log(g) - g - std::lgamma(peak + 1) - std::log(peak) - e / peak + std::log(sum);
}

/// The node below a position, and how far the position is past it.
std::pair<int, float> locate(float position, int last_node) {
    const int below = std::min(static_cast<int>(position), last_node - 1);
    return {below, position - static_cast<float>(below)};
}

}  // namespace

const HtsgTables& HtsgTables::get() {
    static const HtsgTables tables;
    return tables;
}

HtsgTables::HtsgTables() {
    for (int node = 0; node <= nodes; ++node) {
        const double a = (node + 1e-9) / (nodes - node + 1e-9);
        // With the exponential that the paper's erratum restores.
        const double lambda = (std::exp(-a * a) * std::numbers::inv_sqrtpi / a - std::erfc(a)) / 2;
        shadowing_[node] = {static_cast<float>((1 - std::erfc(a) / 2) / (1 + lambda)),
                            static_cast<float>(std::erfc(a))};

        double x = 6.0 * node / nodes;
        const double c = std::sqrt(std::expm1(x * x));
        for (int step = 0; step < 12; ++step) x -= (x - c * std::exp(-x * x / 2)) / (1 + x * x);
        variance_[node] = static_cast<float>(1 / (1 + x * x));
    }
    for (int row = 0; row < rows; ++row) {
        const double log_g = least_log_g + row / double{rows_per_unit};
        const double g = std::exp(log_g);
        for (int column = 0; column < columns; ++column) {
            series_.push_back(
                static_cast<float>(log_series(g, sqr(column / double{columns_per_unit}) * (1 + g)) - log_g));
        }
    }
}

HtsgTables::Shadowing HtsgTables::shadowing(float a) const {
    const auto [below, share] = locate(a / (1 + a) * nodes, nodes);
    const Shadowing& from = shadowing_[below];
    const Shadowing& to = shadowing_[below + 1];
    return {mix(from.lit, to.lit, share), mix(from.erfc, to.erfc, share)};
}

float HtsgTables::visible_variance(float c) const {
    const auto [below, share] = locate(std::min(std::sqrt(std::log(1 + c * c)) / 6, 1.f) * nodes, nodes);
    return mix(variance_[below], variance_[below + 1], share);
}

float HtsgTables::series(float g, float log_g, float e) const {
    const float down = std::max(log_g - least_log_g, 0.f) * rows_per_unit;
    const float across = std::sqrt(e / (1 + g)) * columns_per_unit;
    // Out here T is below 1e-17 of its peak.
    if (!(across < columns - 1)) return 0;
    if (down >= rows - 1) {
        const float t = e / g;
        return std::exp(-t) / g * (1 + (t * t - 4 * t + 2) / (2 * g));
    }
    const auto [row, to_next_row] = locate(down, rows - 1);
    const auto [column, to_next_column] = locate(across, columns - 1);
    const float* cell = &series_[row * columns + column];
    return g * std::exp(mix(mix(cell[0], cell[1], to_next_column),
                            mix(cell[columns], cell[columns + 1], to_next_column), to_next_row));
}

}  // namespace nacre
