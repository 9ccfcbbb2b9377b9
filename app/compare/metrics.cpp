#include "app/compare/metrics.h"

#include <fmt/format.h>

#include "app/compare/flip.h"
#include "core/film/noise.h"
#include "core/scene/input_error.h"
#include "io/image/image_files.h"

namespace nacre {
namespace {

/// `at` gives the squared and the absolute error of one channel of one pixel.
template <class At>
Errors average(const Picture& reference, At at) {
    const auto count = static_cast<double>(reference.pixels.size() * Spectrum::channels);
    Errors errors;
    for (size_t i = 0; i < reference.pixels.size(); ++i) {
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            const auto [squared, absolute] = at(i, channel);
            errors.relative_mse += squared / (sqr<double>(reference.pixels[i][channel]) + noise_floor) / count;
            errors.mse += squared / count;
            errors.absolute += absolute / count;
        }
    }
    return errors;
}

}  // namespace

Errors errors_of(const Picture& picture, const Picture& reference) {
    return average(reference, [&](size_t i, int channel) {
        const double error = static_cast<double>(picture.pixels[i][channel]) - reference.pixels[i][channel];
        return std::pair(sqr(error), std::abs(error));
    });
}

Errors errors_from(const Picture& variances, const Picture& reference) {
    return average(reference,
                   [&](size_t i, int channel) { return std::pair<double, double>(variances.pixels[i][channel], 0); });
}

double mean_value(const Picture& picture) {
    double sum = 0;
    for (const Spectrum& pixel : picture.pixels) sum += pixel.mean();
    return sum / static_cast<double>(picture.pixels.size());
}

void require_size(const Picture& picture, const std::filesystem::path& file, int width, int height,
                  const std::string& other) {
    if (picture.width == width && picture.height == height) return;
    throw InputError({file.string()},
                     fmt::format("it is {}x{}, but {} is {}x{}", picture.width, picture.height, other, width, height));
}

Difference difference_of(const std::filesystem::path& image, const std::filesystem::path& reference) {
    const Image first = read_image(image, NonFinite::refuse);
    const Image second = read_image(reference, NonFinite::refuse);
    const Picture picture = decode(first);
    const Picture expected = decode(second);
    require_size(expected, reference, picture.width, picture.height, image.string());
    const auto is_linear = [](const Image& one) { return std::holds_alternative<std::vector<float>>(one.texels); };
    return {errors_of(picture, expected),
            (is_linear(first) || is_linear(second) ? flip_of_radiance : flip_of_displayed)(picture, expected)};
}

}  // namespace nacre
