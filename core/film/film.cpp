#include "core/film/film.h"

#include <bit>

#include "core/film/noise.h"

namespace nacre {

FilmState::Tile Film::tile(size_t index) const {
    const std::scoped_lock lock(tile_locks_[index]);
    return state_.tiles[index];
}

std::vector<FilmState::Tile> Film::tiles() const {
    std::vector<FilmState::Tile> copies(tile_locks_.size());
    for (size_t index = 0; index < copies.size(); ++index) copies[index] = tile(index);
    return copies;
}

double Film::mean_samples() const {
    uint64_t total = 0;
    for (size_t index = 0; index < tile_locks_.size(); ++index)
        total += tile(index).samples * layout().tile(index).pixels();
    return static_cast<double>(total) / static_cast<double>(state_.pixels.size());
}

void Film::add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<const Splat> splats) {
    std::unique_lock splat_lock(splat_lock_, std::defer_lock);
    if (!splats.empty()) {
        splat_lock.lock();
        add_splats(splats);
    }
    const std::scoped_lock lock(tile_locks_[tile]);
    const Window window = layout().tile(tile);
    for (int y = window.y; y < window.y + window.height; ++y) {
        for (int x = window.x; x < window.x + window.width; ++x) {
            FilmState::Pixel& pixel = state_.pixels[layout().crop.index_of(x, y)];
            for (const Spectrum value : values.subspan(window.index_of(x, y) * count, count)) {
                if (!value.is_finite()) continue;
                for (int channel = 0; channel < Spectrum::channels; ++channel) pixel.sum[channel] += value[channel];
                pixel.squares += sqr<double>(value.luminance());
                ++pixel.count;
            }
        }
    }
    state_.tiles[tile].samples += count;
    if (std::has_single_bit(state_.tiles[tile].samples)) measure_noise(state_, tile);
}

void Film::add_splats(std::span<const Splat> splats) {
    // Leaves 2^15 such values of room in a sum.
    constexpr double largest = 0x1p40;
    state_.splats.resize(state_.pixels.size());
    for (const auto& [x, y, value] : splats) {
        if (!layout().crop.contains(x, y) || !value.is_finite()) continue;
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            const double fixed =
                std::ldexp(std::clamp<double>(value[channel], -largest, largest), FilmState::splat_fraction_bits);
            state_.splats[layout().crop.index_of(x, y)][channel] += static_cast<__int128_t>(fixed);
        }
    }
}

FilmState Film::snapshot() const {
    FilmState copy(layout());
    const std::scoped_lock splat_lock(splat_lock_);
    copy.splats = state_.splats;
    for (size_t tile = 0; tile < tile_locks_.size(); ++tile) {
        const std::scoped_lock lock(tile_locks_[tile]);
        const Window window = layout().tile(tile);
        for (int y = window.y; y < window.y + window.height; ++y) {
            const size_t first = layout().crop.index_of(window.x, y);
            std::copy_n(&state_.pixels[first], window.width, &copy.pixels[first]);
        }
        copy.tiles[tile] = state_.tiles[tile];
    }
    return copy;
}

}  // namespace nacre
