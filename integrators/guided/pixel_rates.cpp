#include "integrators/guided/pixel_rates.h"

#include <tbb/parallel_for.h>

#include <array>
#include <numeric>

#include "core/film/noise.h"

namespace nacre {
namespace {

/// A number for each square of some pixels.
struct Grid {
    int width;
    int height;
    std::vector<float> values = std::vector<float>(static_cast<size_t>(width) * height);

    float at(int x, int y) const { return values[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)]; }

    template <class Function>
    Grid map(Function function) const {
        Grid result{width, height};
        tbb::parallel_for(0, height, [&](int y) {
            for (int x = 0; x < width; ++x) result.values[y * width + x] = function(x, y);
        });
        return result;
    }

    Grid blurred(int radius) const {
        const auto along = [&](const Grid& grid, int right, int down) {
            return map([&](int x, int y) {
                float sum = 0;
                for (int i = -radius; i <= radius; ++i)
                    sum += grid.at(x + i * right, y + i * down) * static_cast<float>(radius + 1 - std::abs(i));
                return sum / static_cast<float>(sqr(radius + 1));
            });
        };
        return along(along(*this, 1, 0), 0, 1);
    }

    /// Keeps edges, and drops fireflies.
    Grid median() const {
        return map([&](int x, int y) {
            std::array<float, 9> around{};
            for (int i = 0; i < 9; ++i) around[i] = at(x + i % 3 - 1, y + i / 3 - 1);
            std::ranges::nth_element(around, around.begin() + 4);
            return around[4];
        });
    }
};

}  // namespace

std::vector<int16_t> allot_paths(const Window& picture, const Window& crop, std::span<const PilotEstimate> pilots,
                                 PilotBlur blur) {
    constexpr double pilots_in_square = 0.75;
    const auto side = static_cast<int>(std::ceil(
        std::sqrt(pilots_in_square * static_cast<double>(picture.pixels()) / static_cast<double>(pilots.size()))));
    const Grid empty{(picture.width + side - 1) / side, (picture.height + side - 1) / side};
    const auto square_of = [&](int x, int y) { return (y - picture.y) / side * empty.width + (x - picture.x) / side; };
    Grid counts = empty;
    for (const PilotEstimate& pilot : pilots) ++counts.values[square_of(pilot.x, pilot.y)];
    const auto average = [&](auto value_of) {
        Grid means = empty;
        for (const PilotEstimate& pilot : pilots) {
            const int square = square_of(pilot.x, pilot.y);
            means.values[square] += value_of(pilot, square) / counts.values[square];
        }
        return means;
    };

    const Grid has_pilot = average([](const PilotEstimate&, int) { return 1.f; });
    const auto smooth = [&](const Grid& grid, int radius) {
        const Grid sums = grid.blurred(radius);
        const Grid weights = has_pilot.blurred(radius);
        return grid.map([&](int x, int y) { return sums.at(x, y) / std::max(weights.at(x, y), 1e-3f); });
    };
    const auto filled = [&](const Grid& grid) {
        const Grid around = smooth(grid, 1);
        return grid.map([&](int x, int y) { return (has_pilot.at(x, y) > 0 ? grid : around).at(x, y); });
    };

    std::vector<Grid> levels;
    levels.reserve(Spectrum::channels);
    for (int channel = 0; channel < Spectrum::channels; ++channel)
        levels.push_back(
            filled(average([&](const PilotEstimate& pilot, int) { return pilot.mean[channel]; })).median());
    const Grid errors = average([&](const PilotEstimate& pilot, int square) {
        const Spectrum level = Spectrum::generate([&](int channel) { return levels[channel].values[square]; });
        // How many fireflies a region has tells more than how bright the brightest is.
        constexpr float most_error = 100;
        return std::min((pilot.variance / (sqr(level) + static_cast<float>(noise_floor))).mean(), most_error);
    });
    const Grid costs = smooth(average([](const PilotEstimate& pilot, int) { return pilot.cost; }), 2);

    const Grid near = smooth(errors, blur.near_radius);
    // The far error goes with the far cost, or an empty sky beside a cloud would seem both noisy and cheap.
    const Grid far = smooth(errors, 24);
    const Grid far_costs = smooth(costs, 24);
    const Grid needs = empty.map([&](int x, int y) {
        return std::sqrt(mix(near.at(x, y) / std::max(costs.at(x, y), 1.f),
                             far.at(x, y) / std::max(far_costs.at(x, y), 1.f), blur.far_share));
    });
    const double scale = std::accumulate(costs.values.begin(), costs.values.end(), 0.0) /
                         std::inner_product(needs.values.begin(), needs.values.end(), costs.values.begin(), 0.0);

    std::vector<int16_t> log2_paths(crop.pixels());
    if (!std::isfinite(scale)) return log2_paths;
    tbb::parallel_for(crop.y, crop.y + crop.height, [&](int y) {
        for (int x = crop.x; x < crop.x + crop.width; ++x) {
            // A pixel that looks quiet may only not have had its firefly yet, so there is a floor.
            const double rate = std::clamp<double>(needs.values[square_of(x, y)] * scale, 0.25, 16);
            // Small differences are mostly the pilots' own noise, so rates from 0.56 to 1.8 count as 1. Rounding to the
            // nearest raised the error by up to a fifth.
            log2_paths[crop.index_of(x, y)] = static_cast<int16_t>(std::trunc(1.2 * std::log2(rate)));
        }
    });
    return log2_paths;
}

}  // namespace nacre
