#include "app/bsdf/check/chi_square.h"

#include <numeric>

namespace nacre {

double chi_square_excess(std::span<const double> observed, std::span<const double> expected,
                         std::span<const double> doubts) {
    double statistic = 0;
    double cells = 0;
    double pooled_difference = 0;
    double pooled_variance = 0;
    for (size_t cell = 0; cell < observed.size(); ++cell) {
        const double variance = expected[cell] + (doubts.empty() ? 0 : doubts[cell]);
        if (expected[cell] < 10) {
            pooled_difference += observed[cell] - expected[cell];
            pooled_variance += variance;
        } else {
            statistic += sqr(observed[cell] - expected[cell]) / variance;
            ++cells;
        }
    }
    statistic += sqr(pooled_difference) / std::max(pooled_variance, 10.0);
    // Wilson and Hilferty 1931: the cube root is nearly normal.
    const double freedom = std::max(cells, 1.0);
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}

SampledSphere::SampledSphere(const Draw& draw, int samples, int pilot_count, uint64_t seed) : draws_(samples) {
    Rng rng(seed);
    const auto draw_many = [&](int count) {
        std::vector<Angles> all;
        for (int i = 0; i < count; ++i) {
            const auto w = draw(rng);
            if (w && is_finite(*w))
                all.push_back({std::atan2(std::sqrt(sqr(w->x) + sqr(w->y)), w->z), std::atan2(w->y, w->x)});
        }
        return all;
    };
    std::vector<Angles> pilots = draw_many(pilot_count);
    std::vector<Angles> tested = draw_many(samples);
    successes_ = static_cast<double>(tested.size());
    pilots_in_cell_ = std::max<size_t>(pilots.size() / 64, 16);
    divide({{0, -std::numbers::pi}, {std::numbers::pi, std::numbers::pi}}, pilots, tested, 0, false, rng);
}

void SampledSphere::divide(const Patch& patch, std::span<Angles> pilots, std::span<Angles> samples, int depth,
                           bool is_in_cell, Rng& rng) {
    constexpr int shallowest = 10;
    // A float cannot tell directions apart in a smaller patch.
    constexpr int deepest = 40;
    if (!is_in_cell && ((pilots.size() <= pilots_in_cell_ && depth >= 4) || depth == deepest)) {
        observed_.push_back(static_cast<double>(samples.size()));
        is_in_cell = true;
    }
    const auto [lower, upper] = patch;
    if ((pilots.size() <= 1 && depth >= shallowest) || depth == deepest) {
        // 1 - cos, in a form that keeps its digits at the pole.
        const auto drop = [](double theta) { return 2 * sqr(std::sin(theta / 2)); };
        const double top = drop(lower[0]);
        const double bottom = drop(upper[0]);
        Pair& pair = pairs_.emplace_back(Pair{{}, (bottom - top) * (upper[1] - lower[1]), observed_.size() - 1});
        for (Vec3& point : pair.points) {
            const double height = mix(top, bottom, rng.uniform());
            const double ring = safe_sqrt(height * (2 - height));
            const double phi = mix(lower[1], upper[1], rng.uniform());
            point = Vec3(Vec3d{ring * std::cos(phi), ring * std::sin(phi), 1 - height});
        }
        return;
    }
    const size_t axis =
        depth == 0 || upper[0] - lower[0] >= (upper[1] - lower[1]) * std::sin((lower[0] + upper[0]) / 2) ? 0 : 1;
    const double middle = (lower[axis] + upper[axis]) / 2;
    const auto count_below = [&](std::span<Angles> all) -> size_t {
        return std::partition(all.begin(), all.end(), [&](const Angles& angles) { return angles[axis] < middle; }) -
               all.begin();
    };
    if (is_in_cell) samples = {};
    const size_t first_pilots = count_below(pilots);
    const size_t first_samples = count_below(samples);
    std::array halves{patch, patch};
    halves[0].upper[axis] = halves[1].lower[axis] = middle;
    divide(halves[0], pilots.first(first_pilots), samples.first(first_samples), depth + 1, is_in_cell, rng);
    divide(halves[1], pilots.subspan(first_pilots), samples.subspan(first_samples), depth + 1, is_in_cell, rng);
}

SampledSphere::Agreement SampledSphere::test(const Density& density) const {
    // A patch that holds no pilot may hide the edge of a sharp lobe from its two points: some samples' worth.
    constexpr double hidden = 12;
    std::vector<double> expected(observed_.size());
    std::vector<double> doubts(observed_.size());
    std::vector<Vec3> places(observed_.size());
    for (const auto& [points, solid_angle, cell] : pairs_) {
        const double first = density(points[0]) * solid_angle * draws_ / 2;
        const double second = density(points[1]) * solid_angle * draws_ / 2;
        expected[cell] += first + second;
        doubts[cell] += sqr(first - second);
        places[cell] += points[0] * static_cast<float>(first + 1e-9);
    }
    const double total = std::accumulate(expected.begin(), expected.end(), 0.0);
    const double doubt = std::accumulate(doubts.begin(), doubts.end(), 0.0);
    const double deviation = std::sqrt(doubt + successes_ * (1 - successes_ / draws_) + sqr(hidden));
    Agreement agreement{total / draws_,
                        successes_ / draws_,
                        std::abs(total - successes_) / (4 * deviation + 0.002 * successes_),
                        0,
                        {0, 0, 1},
                        1};

    const double scale = total > 0 ? successes_ / total : 0;
    double worst = 0;
    for (size_t cell = 0; cell < expected.size(); ++cell) {
        expected[cell] *= scale;
        doubts[cell] = doubts[cell] * sqr(scale) + sqr(hidden) / 4;
        const double miss = sqr(observed_[cell] - expected[cell]) / (expected[cell] + doubts[cell]);
        if (!(miss > worst)) continue;
        worst = miss;
        agreement.worst = normalize_or(places[cell], {0, 0, 1});
        agreement.worst_ratio = observed_[cell] / expected[cell];
    }
    agreement.shape_excess = chi_square_excess(observed_, expected, doubts);
    return agreement;
}

void SampledSphere::for_each_point(const std::function<void(const Vec3&, double)>& visit) const {
    for (const Pair& pair : pairs_) {
        for (const Vec3& point : pair.points) visit(point, pair.solid_angle / 2);
    }
}

}  // namespace nacre
