// Which of an image's channels are its picture, and what their numbers mean.
#pragma once

#include <OpenImageIO/imageio.h>

#include <vector>

namespace nacre {

struct ChannelChoice {
    int subimage = 0;
    /// There are three for a colour, and one for grey.
    std::vector<int> channels;
    /// They are OpenEXR's Y, RY and BY.
    bool is_luminance_and_chroma = false;
};

/// `wanted` names a channel or a layer, and is empty for the picture. Throws an InputError that lists what there is.
ChannelChoice choose_channels(OIIO::ImageInput& input, std::string_view wanted);

/// Turns the chosen channels of float texels into linear RGB with the primaries of sRGB.
void convert_to_rgb(const OIIO::ImageSpec& spec, const ChannelChoice& choice, std::vector<float>& texels);

}  // namespace nacre
