#include "core/film/film_state.h"

namespace nacre {
namespace {

template <class Function>
Picture map_pixels(const FilmState& film, Function function) {
    Picture result{film.layout.crop.width, film.layout.crop.height, {}};
    result.pixels.reserve(film.pixels.size());
    for (size_t i = 0; i < film.pixels.size(); ++i) result.pixels.push_back(function(film.pixels[i], i));
    return result;
}

Spectrum mean_of(const FilmState::Pixel& pixel) {
    return Spectrum::generate([&](int channel) { return static_cast<float>(pixel.mean(channel)); });
}

float mean_of_sum(const FilmState& film, size_t pixel, int sum, double splat_scale) {
    const size_t index = pixel * film.sums_in_pixel() + sum;
    return static_cast<float>(
        film.band_sums[index] / std::max(film.pixels[pixel].count, 1u) +
        (film.band_splats.empty() ? 0 : static_cast<double>(film.band_splats[index]) * splat_scale));
}

}  // namespace

uint64_t FilmState::total_samples() const {
    uint64_t total = 0;
    for (size_t tile = 0; tile < tiles.size(); ++tile) total += tiles[tile].samples * layout.tile(tile).pixels();
    return total;
}

uint64_t FilmState::invalid_samples() const {
    uint64_t invalid = total_samples();
    for (const Pixel& pixel : pixels) invalid -= pixel.count;
    return invalid;
}

double FilmState::splat_scale() const {
    // Every camera sample, wherever it is, has the same chance to splat on a given pixel.
    const double whole_picture = static_cast<double>(layout.width) * layout.height;
    return std::ldexp(whole_picture, -splat_fraction_bits) /
           static_cast<double>(std::max<uint64_t>(total_samples(), 1));
}

Picture FilmState::picture() const {
    if (splats.empty()) return map_pixels(*this, [](const Pixel& pixel, size_t) { return mean_of(pixel); });
    const double scale = splat_scale();
    return map_pixels(*this, [&](const Pixel& pixel, size_t i) {
        return Spectrum::generate([&](int channel) {
            return static_cast<float>(pixel.mean(channel) + static_cast<double>(splats[i][channel]) * scale);
        });
    });
}

Picture FilmState::variances() const {
    return map_pixels(*this, [](const Pixel& pixel, size_t) {
        if (pixel.count < 2) return 0.f;
        const double spread = pixel.squares / pixel.count - sqr<double>(mean_of(pixel).luminance());
        return static_cast<float>(std::max(spread, 0.0) / (pixel.count - 1));
    });
}

Picture FilmState::sample_counts() const {
    return map_pixels(*this, [](const Pixel& pixel, size_t) { return static_cast<float>(pixel.count); });
}

Picture FilmState::band_picture(int band) const {
    return map_pixels(
        *this, [&, scale = splat_scale()](const Pixel&, size_t i) { return mean_of_sum(*this, i, band, scale); });
}

Picture FilmState::light_picture(size_t layer) const {
    const int first = bands.count + layers.first_sum_of_light(layer);
    return map_pixels(*this, [&, scale = splat_scale()](const Pixel&, size_t i) {
        return Spectrum::generate([&](int channel) { return mean_of_sum(*this, i, first + channel, scale); });
    });
}

void FilmState::merge(const FilmState& other) {
    if (!other.splats.empty()) make_room_for_splats();
    for (size_t i = 0; i < band_sums.size(); ++i) band_sums[i] += other.band_sums[i];
    for (size_t i = 0; i < other.band_splats.size(); ++i) band_splats[i] += other.band_splats[i];
    for (size_t i = 0; i < coverages.size(); ++i) {
        const auto& [sums, ids] = other.coverages[i];
        for (size_t place = 0; place < ids.size() && ids[place] != 0; ++place)
            coverages[i].add(ids[place], sums[place]);
    }
    for (size_t i = 0; i < pixels.size(); ++i) {
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            pixels[i].sum[channel] += other.pixels[i].sum[channel];
            if (!other.splats.empty()) splats[i][channel] += other.splats[i][channel];
        }
        pixels[i].squares += other.pixels[i].squares;
        pixels[i].count += other.pixels[i].count;
    }
    for (size_t tile = 0; tile < tiles.size(); ++tile) tiles[tile].samples += other.tiles[tile].samples;
}

}  // namespace nacre
