#include "core/film/noise.h"

#include <bit>

namespace nacre {

void measure_noise(FilmState& film, size_t tile, double splat_scale) {
    const Window window = film.layout.tile(tile);
    // Among few samples, one that hits a lamp is no rare event, and the truth is nearer to the mean that it gives.
    const double least_share = std::clamp(4.8 / film.tiles[tile].samples - 0.035, 0.04, 1.2);
    double sum = 0;
    for (int y = window.y; y < window.y + window.height; ++y) {
        for (int x = window.x; x < window.x + window.width; ++x) {
            const size_t index = film.layout.crop.index_of(x, y);
            FilmState::Pixel& pixel = film.pixels[index];
            for (int channel = 0; channel < Spectrum::channels; ++channel) {
                const double mean =
                    pixel.mean(channel) +
                    (splat_scale > 0 ? static_cast<double>(film.splats[index][channel]) * splat_scale : 0);
                const double half_difference = std::abs(mean - pixel.earlier_mean[channel]);
                // Measured against the mean that it has raised, a firefly would hide itself. Against the lower half,
                // the edge of a lamp that one half has missed would count without bound. Their geometric mean is
                // nearest to the true error.
                const double lower_half =
                    std::max(std::abs(mean) - half_difference, 0.0) + least_share * half_difference;
                sum += sqr(half_difference) / (lower_half * std::abs(mean) + noise_floor);
                pixel.earlier_mean[channel] = static_cast<float>(mean);
            }
        }
    }
    // With V(n) the variance at n samples, the halves' disagreement has the mean V(n/2) - V(n). That is V(n) for
    // random samples. Where stratification makes V fall by a factor r > 2 at each doubling, it is (r - 1) V(n), and r
    // is also the factor by which the disagreement falls.
    FilmState::Tile& state = film.tiles[tile];
    const auto disagreement =
        static_cast<float>(std::min(sum / static_cast<double>(Spectrum::channels * window.pixels()), 1e30));
    const float fall = disagreement > 0 && state.samples > 2 ? state.disagreement / disagreement : 2;
    state.variance = disagreement / (std::clamp(fall, 2.f, 4.f) - 1);
    state.disagreement = disagreement;
}

std::optional<double> noise_of(const FilmState::Tile& tile) {
    if (tile.samples < 2) return std::nullopt;
    return std::sqrt(static_cast<double>(tile.variance) * std::bit_floor(tile.samples) / tile.samples);
}

std::optional<double> noise_of(const FilmLayout& layout, std::span<const FilmState::Tile> tiles) {
    double sum = 0;
    for (size_t tile = 0; tile < tiles.size(); ++tile) {
        const auto noise = noise_of(tiles[tile]);
        if (!noise) return std::nullopt;
        sum += sqr(*noise) * static_cast<double>(layout.tile(tile).pixels());
    }
    return std::sqrt(sum / static_cast<double>(layout.crop.pixels()));
}

double samples_for_noise(const FilmState::Tile& tile, double noise) {
    constexpr double fewest = 32;
    if (tile.samples < 2) return fewest;
    return std::max(fewest, std::bit_floor(tile.samples) * static_cast<double>(tile.variance) / sqr(noise));
}

}  // namespace nacre
