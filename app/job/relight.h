#pragma once

#include "app/job/layered_image.h"

namespace nacre::compositing {

/// Multiplies light layers, and makes the picture their sum. Each scale is NAME=FACTOR or NAME=R,G,B. Layers that
/// cannot follow, being of bands or of variance, are dropped, and their names are returned. Throws an InputError.
std::vector<std::string> relight(LayeredImage& image, std::span<const std::string> scales);

}  // namespace nacre::compositing
