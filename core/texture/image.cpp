#include "core/texture/image.h"

#include "core/colour/srgb.h"
#include "core/scene/input_error.h"

namespace nacre {

std::vector<float> decoding_table(size_t levels, bool raw) {
    std::vector<float> table(levels);
    for (size_t code = 0; code < levels; ++code) {
        const float value = static_cast<float>(code) / static_cast<float>(levels - 1);
        table[code] = raw ? value : std::min(srgb_to_linear(value), 1.f);
    }
    return table;
}

Image with_gamma(const Image& image, float gamma) {
    if (gamma <= 0 && gamma != -1) throw InputError("a gamma is above 0, or is -1 for the sRGB curve");
    std::vector<float> linear;
    const auto convert = [&]<class Texel>(const std::vector<Texel>& texels) {
        const float white = std::is_integral_v<Texel> ? static_cast<float>(std::numeric_limits<Texel>::max()) : 1;
        linear.reserve(texels.size());
        for (const Texel texel : texels) {
            const float value = std::max(static_cast<float>(texel) / white, 0.f);
            linear.push_back(gamma < 0 ? srgb_to_linear(value) : std::pow(value, gamma));
        }
    };
    std::visit(convert, image.texels);
    return {image.width, image.height, image.channels, std::move(linear)};
}

Picture decode(const Image& image) {
    Picture picture{image.width, image.height, {}};
    const auto convert = [&]<class Texel>(const std::vector<Texel>& texels) {
        std::vector<float> table;
        if constexpr (std::is_integral_v<Texel>) table = decoding_table(size_t{1} << (8 * sizeof(Texel)), false);
        picture.pixels.reserve(texels.size() / image.channels);
        for (size_t first = 0; first < texels.size(); first += image.channels) {
            picture.pixels.push_back(Spectrum::generate([&](int channel) {
                const Texel texel = texels[first + channel % image.channels];
                if constexpr (std::is_integral_v<Texel>) {
                    return table[texel];
                } else {
                    return texel;
                }
            }));
        }
    };
    std::visit(convert, image.texels);
    return picture;
}

}  // namespace nacre
