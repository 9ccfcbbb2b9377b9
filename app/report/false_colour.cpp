#include "app/report/false_colour.h"

#include <array>

#include "core/film/noise.h"

namespace nacre::figures {
namespace {

using Ramp = std::array<Spectrum, 5>;

Spectrum along(const Ramp& stops, float share) {
    const float place = (share > 0 ? std::min(share, almost_one) : 0) * (std::tuple_size_v<Ramp> - 1);
    const auto below = static_cast<size_t>(place);
    return mix(stops[below], stops[below + 1], place - static_cast<float>(below)) / 255;
}

}  // namespace

Spectrum heat_colour(float share) {
    return along({{{0, 0, 4}, {81, 18, 124}, {183, 55, 121}, {252, 137, 97}, {252, 253, 191}}}, share);
}

Spectrum diverging_colour(float share) {
    return along({{{20, 60, 140}, {110, 165, 215}, {240, 240, 240}, {235, 140, 100}, {150, 15, 35}}}, share);
}

Picture heat_picture(Picture shares) {
    for (Spectrum& pixel : shares.pixels) pixel = heat_colour(pixel.mean());
    return shares;
}

Picture error_picture(Picture picture, const Picture& reference) {
    for (size_t i = 0; i < picture.pixels.size(); ++i) {
        const Spectrum truth = reference.pixels[i];
        const float square = (sqr(picture.pixels[i] - truth) / (sqr(truth) + static_cast<float>(noise_floor))).mean();
        picture.pixels[i] = 1 + std::log10(square + 1e-12f) / 4;
    }
    return heat_picture(std::move(picture));
}

}  // namespace nacre::figures
