#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/film/film_layers.h"
#include "core/film/film_layout.h"
#include "core/film/spectral_bands.h"
#include "core/texture/image.h"

namespace nacre {

/// Everything that a render has gathered. It is plain data, and a checkpoint stores it to the bit.
struct FilmState {
    struct Pixel {
        std::array<double, 3> sum{};
        /// The sum of the samples' squared luminances.
        double squares = 0;
        /// The mean when the tile's sample count was last a power of two.
        std::array<float, 3> earlier_mean{};
        /// Only valid samples count.
        uint32_t count = 0;

        double mean(int channel) const { return count > 0 ? sum[channel] / count : 0; }
        friend bool operator==(const Pixel&, const Pixel&) = default;
    };

    struct Tile {
        /// Each of its pixels has this many.
        uint32_t samples = 0;
        /// The mean relative variance of its pixels, when the count was last a power of two: see noise.h.
        float variance = 0;
        /// What the comparison of halves gave at that count.
        float disagreement = 0;

        friend bool operator==(const Tile&, const Tile&) = default;
    };

    /// Fixed point with `splat_fraction_bits`, so that the order in which threads add makes no difference.
    using SplatSum = std::array<__int128_t, 3>;
    static constexpr int splat_fraction_bits = 72;

    FilmLayout layout;
    /// The rows of the crop.
    std::vector<Pixel> pixels;
    /// These are laid out as `pixels` are, and are empty until the first splat.
    std::vector<SplatSum> splats;
    std::vector<Tile> tiles;
    /// What the integrator has learned, in a form of its own.
    std::string learned;
    spectral::Bands bands;
    /// These hold one pixel's sums after another's: first those of its bands, and then those of its layers. The second
    /// is in fixed point, and goes with `splats`.
    std::vector<double> band_sums;
    std::vector<__int128_t> band_splats;
    compositing::Layers layers;
    /// A pixel has one of these for each matte.
    std::vector<compositing::Coverages> coverages;

    FilmState() = default;
    explicit FilmState(const FilmLayout& film_layout, const spectral::Bands& film_bands = {},
                       const compositing::Layers& film_layers = {})
        : layout(film_layout),
          pixels(layout.crop.pixels()),
          tiles(layout.tile_count()),
          bands(film_bands),
          band_sums(pixels.size() * (bands.count + film_layers.sum_count())),
          layers(film_layers),
          coverages(pixels.size() * layers.mattes.size()) {}

    size_t sums_in_pixel() const { return bands.count + layers.sum_count(); }

    void make_room_for_splats() {
        splats.resize(pixels.size());
        band_splats.resize(band_sums.size());
    }

    uint64_t total_samples() const;
    double mean_samples() const { return static_cast<double>(total_samples()) / static_cast<double>(pixels.size()); }
    uint64_t invalid_samples() const;

    /// This factor turns a SplatSum into its part of a pixel's value.
    double splat_scale() const;
    Picture picture() const;
    /// Gives the variance of each pixel's mean luminance, were its samples independent.
    Picture variances() const;
    Picture sample_counts() const;

    /// Gives the mean spectral radiance in one of its bands.
    Picture band_picture(int band) const;
    /// The film must have the layer that these give.
    Picture alpha() const { return band_picture(bands.count); }
    Picture light_picture(size_t layer) const;

    /// Adds a film of the same layout that took other samples.
    void merge(const FilmState& other);

    friend bool operator==(const FilmState&, const FilmState&) = default;
};

}  // namespace nacre
