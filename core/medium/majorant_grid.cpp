#include "core/medium/majorant_grid.h"

#include <tbb/parallel_for.h>

#include <span>

namespace nacre::media {
namespace {

constexpr int side = VoxelGrid::brick_side;

/// Visits the cube of voxels that starts one before the brick and ends one after it, which is what filtering reads.
template <class Visit>
void for_each_around(const Volume& volume, const Voxel& brick, std::span<const int> offsets, Visit visit) {
    const auto index = [&](size_t axis, int offset) {
        return std::min(brick[axis] * side + offset, volume.grid()->size()[axis]);
    };
    for (const int x : offsets) {
        for (const int y : offsets) {
            for (const int z : offsets) visit(volume.wrapped({index(0, x), index(1, y), index(2, z)}));
        }
    }
}

float majorant_of(const Volume& volume, const Voxel& brick) {
    const VoxelGrid& grid = *volume.grid();
    bool is_empty = true;
    for_each_around(volume, brick, std::array{-1, 0, side}, [&](const Voxel& voxel) {
        is_empty = is_empty && grid.is_empty({voxel[0] / side, voxel[1] / side, voxel[2] / side});
    });
    float highest = 0;
    if (!is_empty) {
        for_each_around(volume, brick, std::array{-1, 0, 1, 2, 3, 4, 5, 6, 7, side},
                        [&](const Voxel& voxel) { highest = std::max(highest, grid[voxel].largest()); });
    }
    return highest;
}

}  // namespace

MajorantGrid::MajorantGrid(const Volume& volume) : grid_(*volume.grid()) {
    const Voxel counts = grid_.bricks();
    const auto brick_of = [&](size_t number) {
        const auto index = static_cast<int>(number);
        return Voxel{index / counts[2] / counts[1], index / counts[2] % counts[1], index % counts[2]};
    };
    majorants_.resize(static_cast<size_t>(counts[0]) * counts[1] * counts[2]);
    tbb::parallel_for(size_t{0}, majorants_.size(),
                      [&](size_t i) { majorants_[i] = majorant_of(volume, brick_of(i)); });

    Voxel lower = grid_.size();
    Voxel upper{};
    for (size_t i = 0; i < majorants_.size(); ++i) {
        for (size_t axis = 0; axis < 3 && majorants_[i] > 0; ++axis) {
            lower[axis] = std::min(lower[axis], brick_of(i)[axis] * side);
            upper[axis] = std::max(upper[axis], std::min((brick_of(i)[axis] + 1) * side, grid_.size()[axis]));
        }
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        const float inset = volume.inset()[axis];
        occupied_[1][axis] = std::min(static_cast<float>(upper[axis]), static_cast<float>(grid_.size()[axis]) - inset);
        occupied_[0][axis] = std::min(std::max(static_cast<float>(lower[axis]), inset), occupied_[1][axis]);
    }
}

}  // namespace nacre::media
