#pragma once

#include "core/medium/voxel_grid.h"

namespace nacre::media {

/// Sets every voxel from a list in which channels lie together, and then x runs fastest.
template <class ValueAt>
void fill_densely(VoxelGrid& grid, ValueAt value_at) {
    const auto channels = static_cast<size_t>(grid.channels());
    constexpr int side = VoxelGrid::brick_side;
    const int width = grid.size()[0];
    const int height = grid.size()[1];
    const int depth = grid.size()[2];
    std::vector<float> brick(VoxelGrid::brick_voxels * channels);
    const auto read_brick = [&](const Voxel& corner) {
        for (size_t i = 0; i < brick.size(); ++i) {
            const auto place = static_cast<int>(i / channels);
            const int x = corner[0] + place / 64;
            const int y = corner[1] + place / 8 % 8;
            const int z = corner[2] + place % 8;
            const size_t voxel = (static_cast<size_t>(z) * height + y) * width + x;
            brick[i] = x < width && y < height && z < depth ? value_at(voxel * channels + i % channels) : 0;
        }
        grid.set_brick(corner, brick.data());
    };
    for (int z = 0; z < depth; z += side) {
        for (int y = 0; y < height; y += side) {
            for (int x = 0; x < width; x += side) read_brick({x, y, z});
        }
    }
}

}  // namespace nacre::media
