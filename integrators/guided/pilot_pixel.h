#pragma once

#include <cmath>
#include <numeric>

#include "integrators/camera_samples.h"

namespace nacre {

/// Gives the nth of some pixels that cover a picture evenly whatever the sampler, by Roberts's R2 sequence.
inline PixelSamples pilot_pixel(const Window& picture, uint32_t key, uint32_t nth, uint32_t paths) {
    const auto along = [&](double step, int length) {
        return static_cast<int>(std::fmod(nth * step + bits_to_unit(key), 1) * length);
    };
    return {along(0.7548776662466927, picture.width),
            along(0.5698402909980532, picture.height),
            combine_keys(key, nth),
            {0, paths}};
}

inline Spectrum mean_of_paths(std::span<const Spectrum> values) {
    return std::accumulate(values.begin(), values.end(), Spectrum()) / static_cast<float>(values.size());
}

/// Estimates one path's from how the two halves disagree, so that what stratification removes does not count.
inline Spectrum variance_of_paths(std::span<const Spectrum> values) {
    const size_t half = values.size() / 2;
    return sqr(mean_of_paths(values.first(half)) - mean_of_paths(values.last(half))) * (static_cast<float>(half) / 2);
}

}  // namespace nacre
