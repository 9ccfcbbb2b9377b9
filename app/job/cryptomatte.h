#pragma once

#include "app/job/layered_image.h"

namespace nacre::compositing {

/// Adds one of a film's mattes as the layers and the manifest of the Cryptomatte specification, version 1.2.
void add_cryptomatte(const FilmState& film, size_t matte, LayeredImage& image);

}  // namespace nacre::compositing
