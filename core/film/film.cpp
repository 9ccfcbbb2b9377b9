#include "core/film/film.h"

#include <bit>

#include "core/film/noise.h"

namespace nacre {

namespace {

__int128_t to_fixed_point(float value) {
    // This leaves room for 2^15 such values in a sum.
    constexpr double largest = 0x1p40;
    return static_cast<__int128_t>(
        std::ldexp(std::clamp<double>(value, -largest, largest), FilmState::splat_fraction_bits));
}

}  // namespace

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
    state_.make_room_for_splats();
    pools_noise_ = true;
    tile_samples_ = 0;
    for (const FilmState::Tile& tile : state_.tiles) tile_samples_ += tile.samples;
}

void Film::add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<Splat> splats,
               const spectral::BandSamples& bands) {
    if (splats.empty() && !pools_noise_) return add_samples(tile, count, values, bands);
    std::ranges::sort(splats, {}, &Splat::y);
    const std::scoped_lock lock(splat_locks_[tile]);
    std::call_once(splats_allocated_, [&] { state_.make_room_for_splats(); });
    add_splats(splats);
    add_band_splats(bands);
    add_samples(tile, count, values, bands);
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

void Film::add_samples(size_t tile, uint32_t count, std::span<const Spectrum> values,
                       const spectral::BandSamples& bands) {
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
    for (const auto& [x, y, band, value] : bands.of_pixels)
        state_.band_sums[layout().crop.index_of(x, y) * state_.sums_in_pixel() + band] += value;
    for (const auto& [x, y, matte, id, value] : bands.of_mattes)
        state_.coverages[layout().crop.index_of(x, y) * layers().mattes.size() + matte].add(id, value);
    state_.tiles[tile].samples += count;
    if (!pools_noise_ && std::has_single_bit(state_.tiles[tile].samples)) measure_noise(state_, tile, 0);
}

void Film::add_splats(std::span<Splat> splats) {
    std::unique_lock<std::mutex> row;
    for (const auto& [x, y, value] : splats) {
        if (!layout().crop.contains(x, y) || !value.is_finite()) continue;
        if (std::mutex& wanted = row_locks_[y - layout().crop.y]; row.mutex() != &wanted) {
            row = {};
            row = std::unique_lock(wanted);
        }
        for (int channel = 0; channel < Spectrum::channels; ++channel)
            state_.splats[layout().crop.index_of(x, y)][channel] += to_fixed_point(value[channel]);
    }
}

void Film::add_band_splats(const spectral::BandSamples& bands) {
    for (const auto& [x, y, band, value] : bands.of_splats) {
        if (!layout().crop.contains(x, y)) continue;
        const std::scoped_lock lock(row_locks_[y - layout().crop.y]);
        state_.band_splats[layout().crop.index_of(x, y) * state_.sums_in_pixel() + band] += to_fixed_point(value);
    }
}

FilmState Film::snapshot() const {
    FilmState copy(layout(), state_.bands, state_.layers);
    const std::vector<std::unique_lock<std::mutex>> no_splats(splat_locks_.begin(), splat_locks_.end());
    // What is learned must not change meanwhile, or the copy could hold samples of a round that it knows nothing of.
    const std::scoped_lock learned_lock(learned_lock_);
    copy.splats = state_.splats;
    copy.band_splats = state_.band_splats;
    copy.learned = state_.learned;
    for (size_t tile = 0; tile < tile_locks_.size(); ++tile) {
        const std::scoped_lock lock(tile_locks_[tile]);
        const Window window = layout().tile(tile);
        for (int y = window.y; y < window.y + window.height; ++y) {
            const size_t first = layout().crop.index_of(window.x, y);
            const auto copy_row = [&](const auto& from, auto& to) {
                const size_t in_pixel = from.size() / state_.pixels.size();
                std::copy_n(from.data() + first * in_pixel, window.width * in_pixel, to.data() + first * in_pixel);
            };
            copy_row(state_.pixels, copy.pixels);
            copy_row(state_.band_sums, copy.band_sums);
            copy_row(state_.coverages, copy.coverages);
        }
        copy.tiles[tile] = state_.tiles[tile];
    }
    return copy;
}

}  // namespace nacre
