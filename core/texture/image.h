#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "core/colour/spectrum.h"

namespace nacre {

/// A picture as its file stores it: rows from the top, channels interleaved, no alpha. Integers are not yet decoded.
struct Image {
    int width = 0;
    int height = 0;
    /// 1 for grey, 3 for RGB.
    int channels = 3;
    std::variant<std::vector<uint8_t>, std::vector<uint16_t>, std::vector<float>> texels;
};

/// The linear value of every code of an integer type with `levels` codes. `raw` leaves out the sRGB curve.
std::vector<float> decoding_table(size_t levels, bool raw);

/// Gives linear floats: each value raised to this power, or put through the sRGB curve at -1, as in Mitsuba 0.6.
Image with_gamma(const Image& image, float gamma);

/// Linear colours, in rows from the top.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<Spectrum> pixels;

    const Spectrum& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

/// Integers are taken to be sRGB, and floats linear.
Picture decode(const Image& image);

}  // namespace nacre
