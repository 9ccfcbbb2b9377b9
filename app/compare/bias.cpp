#include "app/compare/bias.h"

#include <fmt/format.h>

#include "app/compare/metrics.h"
#include "core/math/statistics.h"

namespace nacre {
namespace {

constexpr double false_alarm_chance = 0.01;

/// No bias can be vouched for unless one of this size would have shown.
constexpr double bias_that_must_show = 0.02;

/// Rounding, and the offsets of rays from surfaces, are worth less than this share of a region's light.
constexpr double negligible = 1e-3;

/// One channel of one region, summed.
struct Sums {
    double difference = 0;
    double reference = 0;
    double variance = 0;
    /// The denominator of Satterthwaite's degrees of freedom.
    double spread = 0;

    void add_variance(double part, double degrees_of_freedom) {
        variance += part;
        spread += sqr(part) / degrees_of_freedom;
    }

    /// The largest difference that noise explains, where the darker side has fireflies of this size. Were the two the
    /// same, that side would lack difference / firefly of them, each adding its square to the variance.
    double limit(double chance, double firefly) const {
        const double half = sqr(critical_t(chance, unbounded)) * firefly / 2;
        return half + std::sqrt(sqr(half) + sqr(critical_t(chance, degrees_of_freedom())) * variance);
    }

    double degrees_of_freedom() const { return spread > 0 ? sqr(variance) / spread : unbounded; }
};

Sums sums_of(const Ensemble& contestant, const Ensemble& reference, const Window& region, int channel) {
    const auto residual = [&](int x, int y) {
        return static_cast<double>(contestant.mean.at(x, y)[channel]) - reference.mean.at(x, y)[channel];
    };
    Sums sums;
    Sums roughness;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            sums.difference += residual(x, y);
            sums.reference += std::abs(reference.mean.at(x, y)[channel]);
            for (const Ensemble* side : {&contestant, &reference}) {
                // Pixels that err together tell no more of their variance than one does.
                const double correlation = side->correlation_at(x, y);
                if (side->knows_noise())
                    sums.add_variance(side->variance.at(x, y)[channel] * correlation, (side->runs - 1) / correlation);
            }
            const int neighbour = x > 0 ? x - 1 : std::min(1, reference.mean.width - 1);
            roughness.add_variance(sqr(residual(x, y) - residual(neighbour, y)) / 2 * contestant.correlation_at(x, y),
                                   1);
        }
    }
    // A file does not say how noisy it is. But noise differs between neighbouring pixels, and bias hardly does.
    if (!reference.knows_noise() && roughness.variance > sums.variance) {
        sums.variance = roughness.variance;
        sums.spread = roughness.spread;
    }
    return sums;
}

}  // namespace

Verdict judge(const Ensemble& contestant, const Ensemble& reference) {
    // A region of fewer pixels has too few samples for its sum to be near normal.
    constexpr size_t fewest_pixels = 64;
    std::vector<std::vector<Window>> grids;
    for (const int side : {1, 4, 16}) {
        if (side == 1 || reference.mean.pixels.size() >= fewest_pixels * side * side)
            grids.push_back(regions_of(reference.mean, side));
    }
    const double dark = 1e-3 * std::abs(mean_value(reference.mean)) + 1e-30;

    Verdict verdict{.detectable = unbounded};
    for (const std::vector<Window>& grid : grids) {
        // Bonferroni's correction, with an equal share for each grid.
        const double chance = false_alarm_chance / static_cast<double>(grids.size() * grid.size() * Spectrum::channels);
        std::vector<double> detectable;
        for (const Window& window : grid) {
            Verdict::Region& region = verdict.regions.emplace_back(Verdict::Region{window, 0, 0});
            double smallest = unbounded;
            for (int channel = 0; channel < Spectrum::channels; ++channel) {
                const Sums sums = sums_of(contestant, reference, window, channel);
                const double light = sums.reference + dark * static_cast<double>(window.pixels());
                const double deviation = std::sqrt(sums.variance);
                const double limit =
                    sums.limit(chance, (sums.difference < 0 ? contestant : reference).firefly) + negligible * light;
                if (std::abs(sums.difference / limit) > std::abs(region.excess))
                    region = {window, sums.difference / light, sums.difference / limit};
                // One more deviation gives a power of 84%.
                if (sums.reference > 0)
                    smallest = std::min(smallest, (sums.limit(chance, std::max(contestant.firefly, reference.firefly)) +
                                                   negligible * light + deviation) /
                                                      sums.reference);
            }
            if (smallest < unbounded) detectable.push_back(smallest);
        }
        std::ranges::sort(detectable);
        if (!detectable.empty()) verdict.detectable = std::min(verdict.detectable, detectable[detectable.size() / 2]);
    }
    const auto worst = std::ranges::max_element(verdict.regions, {},
                                                [](const Verdict::Region& region) { return std::abs(region.excess); });
    verdict.worst = worst - verdict.regions.begin();
    if (std::abs(worst->excess) > 1) {
        verdict.biased = true;
    } else if (verdict.detectable <= bias_that_must_show) {
        verdict.biased = false;
    }
    return verdict;
}

std::string Verdict::text() const {
    if (!biased) return "not enough samples";
    if (!*biased) return fmt::format("no bias found; {:.2g}% would show", 100 * detectable);
    const auto& [window, difference, excess] = regions[worst];
    const std::string place = worst == 0
                                  ? "over the picture"
                                  : fmt::format("in {},{},{},{}", window.x, window.y, window.width, window.height);
    return fmt::format("BIASED: {:+.3g}% {}", 100 * difference, place);
}

}  // namespace nacre
