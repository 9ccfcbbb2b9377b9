#include "integrators/guided/pixel_rates.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "core/film/noise.h"

namespace nacre {
namespace {

/// The mean over the pixel and its eight neighbours.
std::vector<float> blurred(const std::vector<float>& values, int width, int height) {
    std::vector<float> result(values.size());
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            for (int i = 0; i < 9; ++i)
                result[y * width + x] +=
                    values[std::clamp(y + i / 3 - 1, 0, height - 1) * width + std::clamp(x + i % 3 - 1, 0, width - 1)] /
                    9;
        }
    });
    return result;
}

}  // namespace

void reallot(Allotment& allotment, std::vector<float>& history, const FilmState& film, uint32_t sample) {
    const size_t count = film.pixels.size();
    history.resize(count);
    allotment.doublings.resize(count);
    std::vector<float> own(count);
    for (size_t i = 0; i < count; ++i) {
        history[i] +=
            std::ldexp(static_cast<float>(sample - allotment.first_sample), -std::max<int>(allotment.doublings[i], 0));
        const FilmState::Pixel& pixel = film.pixels[i];
        const double mean =
            Spectrum::generate([&](int channel) { return static_cast<float>(pixel.mean(channel)); }).luminance();
        const double variance = std::max(pixel.squares - pixel.count * sqr(mean), 0.0) / std::max(history[i], 1e-3f);
        own[i] = static_cast<float>(std::sqrt(std::min(variance / (sqr(mean) + noise_floor), 1e12)));
    }
    allotment.first_sample = sample;

    // A pixel's own few samples may have missed what its neighbours' found.
    const int width = film.layout.crop.width;
    const int height = film.layout.crop.height;
    const std::vector<float> around = blurred(blurred(own, width, height), width, height);
    std::vector<float> needs(count);
    for (size_t i = 0; i < count; ++i) needs[i] = mix(around[i], own[i], 0.3f);
    const double mean_need = std::accumulate(needs.begin(), needs.end(), 0.0) / static_cast<double>(count);
    for (size_t i = 0; i < count; ++i) {
        const double rate = mean_need > 0 ? needs[i] / mean_need : 1;
        // A pixel that looks quiet may only not have had its firefly yet, so it keeps half a path a sample.
        allotment.doublings[i] =
            static_cast<int16_t>(std::clamp<double>(std::round(std::log2(rate + 1e-9)), -1.0, 6.0));
    }
}

}  // namespace nacre
