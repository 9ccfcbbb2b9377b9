// Reads an array as the file that it stands in for. A failure is an InputError.
#pragma once

#include <memory>

#include "core/medium/voxel_grid.h"
#include "core/scene/array.h"
#include "core/texture/image.h"

namespace nacre::memory {

/// Takes height x width, with or without a last axis of 1 to 4 channels. `channel` is r, g, b, a or empty.
Image image_of(const Array& array, std::string_view channel);

/// Takes depth x height x width, with or without a last axis of 1 or 3 channels. Bytes are shares of 255, as in a .vol.
media::VoxelGrid voxels_of(const Array& array);

std::string_view bytes_of(const Array& array);

/// A list of bytes stands for a file that holds them.
std::shared_ptr<const Array> file_of(std::string_view bytes);
bool is_file(const Array& array);

}  // namespace nacre::memory
