// Readers of voxel grids. A failure is an InputError.

#pragma once

#include <filesystem>

#include "core/medium/voxel_grid.h"

namespace nacre::media {

/// Tells the format from the file's first bytes. Its errors name the file.
VoxelGrid read_voxels(const std::filesystem::path& path, std::string_view grid_name);

/// Reads Mitsuba's format.
VoxelGrid read_vol(std::string_view bytes);

/// With no name, it reads the only grid, or else the one called density.
VoxelGrid read_vdb(const std::filesystem::path& path, std::string_view grid_name);

}  // namespace nacre::media
