#include "core/medium/voxel_grid.h"

#include <fmt/ranges.h>

#include "core/scene/input_error.h"

namespace nacre::media {

void VoxelGrid::require_size(const std::array<int64_t, 3>& size) {
    if (std::ranges::min(size) < 1 || std::ranges::max(size) > longest_side ||
        size[0] * size[1] * size[2] > most_voxels) {
        throw InputError(fmt::format("its size is {} voxels, but a side must be from 1 to {}, and the whole at most {}",
                                     fmt::join(size, " x "), longest_side, most_voxels));
    }
}

VoxelGrid::VoxelGrid(const std::array<int64_t, 3>& size, int channels, const Voxel& first)
    : first_(first), channels_(channels) {
    require_size(size);
    for (size_t axis = 0; axis < 3; ++axis) {
        size_[axis] = static_cast<int>(size[axis]);
        brick_counts_[axis] = (size_[axis] + brick_side - 1) / brick_side;
    }
    empty_brick_ = uniform_bricks_[{}] = store(std::vector<float>(brick_voxels * channels).data());
    bricks_.assign(static_cast<size_t>(brick_counts_[0]) * brick_counts_[1] * brick_counts_[2], empty_brick_);
}

const float* VoxelGrid::store(const float* values) {
    return stored_.emplace_back(values, values + brick_voxels * channels_).data();
}

void VoxelGrid::set_brick(const Voxel& corner, const float* values) {
    bool is_uniform = true;
    for (int place = 0; place < static_cast<int>(brick_voxels); ++place) {
        const Voxel voxel{first_[0] + corner[0] + place / 64, first_[1] + corner[1] + place / 8 % 8,
                          first_[2] + corner[2] + place % 8};
        const float* own = values + static_cast<ptrdiff_t>(place) * channels_;
        for (int channel = 0; channel < channels_; ++channel) {
            const float value = own[channel];
            if (!std::isfinite(value))
                throw InputError(fmt::format("its voxel {} holds {}", fmt::join(voxel, ", "), value));
            if (value < lowest_.value) lowest_ = {voxel, value};
            if (value > highest_.value) highest_ = {voxel, value};
            is_uniform = is_uniform && value == values[channel];
        }
        sum_ += Vec3d{own[0], own[channels_ / 2], own[channels_ - 1]};
    }
    const float*& brick =
        bricks_[brick_number({corner[0] / brick_side, corner[1] / brick_side, corner[2] / brick_side})];
    if (!is_uniform) {
        brick = store(values);
        return;
    }
    const float*& shared = uniform_bricks_[{values[0], values[channels_ / 2], values[channels_ - 1]}];
    if (shared == nullptr) shared = store(values);
    brick = shared;
}

Spectrum VoxelGrid::interpolate(const Voxel& lower, const Voxel& upper, const Vec3& weights) const {
    const auto is_next_in_brick = [&](size_t axis) { return upper[axis] == lower[axis] + 1 && (upper[axis] & 7) != 0; };
    const auto blend = [&](auto corner) {
        const auto along_z = [&](int x, int y) { return mix(corner(x, y, 0), corner(x, y, 1), weights.z); };
        return mix(mix(along_z(0, 0), along_z(0, 1), weights.y), mix(along_z(1, 0), along_z(1, 1), weights.y),
                   weights.x);
    };
    if (channels_ == 1 && is_next_in_brick(0) && is_next_in_brick(1) && is_next_in_brick(2)) {
        const float* first = address_of(lower);
        return blend([&](int x, int y, int z) { return first[64 * x + 8 * y + z]; });
    }
    return blend([&](int x, int y, int z) {
        return (*this)[{x != 0 ? upper[0] : lower[0], y != 0 ? upper[1] : lower[1], z != 0 ? upper[2] : lower[2]}];
    });
}

Spectrum VoxelGrid::mean() const {
    const Vec3 mean(sum_ / (static_cast<double>(size_[0]) * size_[1] * size_[2]));
    return {mean.x, mean.y, mean.z};
}

}  // namespace nacre::media
