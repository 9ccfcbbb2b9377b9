#include "core/film/film.h"

#include <bit>

#include "core/film/noise.h"

namespace nacre {

Film::Film(FilmState state)
    : state_(std::move(state)),
      tile_locks_(state_.tiles.size()),
      splat_locks_(state_.tiles.size()),
      row_locks_(layout().crop.height) {}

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

void Film::keep_learned(std::string learned) {
    const std::scoped_lock lock(learned_lock_);
    state_.learned = std::move(learned);
}

std::string Film::learned() const {
    const std::scoped_lock lock(learned_lock_);
    return state_.learned;
}

void Film::expect_splats() {
    const std::scoped_lock lock(splat_locks_[0]);
    state_.splats.resize(state_.pixels.size());
    pools_noise_ = true;
    tile_samples_ = 0;
    for (const FilmState::Tile& tile : state_.tiles) tile_samples_ += tile.samples;
}

void Film::add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<Splat> splats) {
    if (splats.empty() && !pools_noise_) return add_samples(tile, count, values);
    std::ranges::sort(splats, {}, &Splat::y);
    const std::scoped_lock lock(splat_locks_[tile]);
    std::call_once(splats_allocated_, [&] { state_.splats.resize(state_.pixels.size()); });
    add_splats(splats);
    add_samples(tile, count, values);
    const uint32_t samples = state_.tiles[tile].samples;
    if (!pools_noise_) return;
    const uint64_t in_all_tiles = tile_samples_ += count;
    if (in_all_tiles == uint64_t{samples} * state_.tiles.size() && std::has_single_bit(samples)) pool_noise(samples);
}

void Film::pool_noise(uint32_t samples) {
    if (!std::ranges::all_of(tiles(), [&](const FilmState::Tile& tile) { return tile.samples == samples; })) return;
    const double scale = state_.splat_scale();
    double sum = 0;
    for (size_t index = 0; index < tile_locks_.size(); ++index) {
        const std::scoped_lock measuring(tile_locks_[index]);
        measure_noise(state_, index, scale);
        sum += state_.tiles[index].variance * static_cast<double>(layout().tile(index).pixels());
    }
    for (size_t index = 0; index < tile_locks_.size(); ++index) {
        const std::scoped_lock pooling(tile_locks_[index]);
        state_.tiles[index].variance = static_cast<float>(sum / static_cast<double>(state_.pixels.size()));
    }
}

void Film::add_samples(size_t tile, uint32_t count, std::span<const Spectrum> values) {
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
    if (!pools_noise_ && std::has_single_bit(state_.tiles[tile].samples)) measure_noise(state_, tile, 0);
}

void Film::add_splats(std::span<Splat> splats) {
    // Leaves 2^15 such values of room in a sum.
    constexpr double largest = 0x1p40;
    std::unique_lock<std::mutex> row;
    for (const auto& [x, y, value] : splats) {
        if (!layout().crop.contains(x, y) || !value.is_finite()) continue;
        if (std::mutex& wanted = row_locks_[y - layout().crop.y]; row.mutex() != &wanted) {
            row = {};
            row = std::unique_lock(wanted);
        }
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            const double fixed =
                std::ldexp(std::clamp<double>(value[channel], -largest, largest), FilmState::splat_fraction_bits);
            state_.splats[layout().crop.index_of(x, y)][channel] += static_cast<__int128_t>(fixed);
        }
    }
}

FilmState Film::snapshot() const {
    FilmState copy(layout());
    const std::vector<std::unique_lock<std::mutex>> no_splats(splat_locks_.begin(), splat_locks_.end());
    // What is learned must not change meanwhile, or the copy could hold samples of a round that it knows nothing of.
    const std::scoped_lock learned_lock(learned_lock_);
    copy.splats = state_.splats;
    copy.learned = state_.learned;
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
