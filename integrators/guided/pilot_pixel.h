#pragma once

#include <cmath>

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

}  // namespace nacre
