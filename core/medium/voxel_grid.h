#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/math/transform.h"

namespace nacre::media {

using Voxel = std::array<int, 3>;

/// Numbers or colours on a lattice, in bricks of 8 x 8 x 8. Bricks of one value are shared, so empty space costs
/// little.
class VoxelGrid {
public:
    static constexpr int brick_side = 8;
    static constexpr size_t brick_voxels = 512;
    static constexpr int64_t longest_side = 16384;
    static constexpr int64_t most_voxels = int64_t{1} << 33;

    /// Throws an InputError for a size past the limits.
    static void require_size(const std::array<int64_t, 3>& size);

    /// Every voxel starts at 0. Messages and extremes number the first as `first`, as its file does.
    VoxelGrid(const std::array<int64_t, 3>& size, int channels, const Voxel& first = {});
    // A copy would point into the bricks of its original.
    VoxelGrid(VoxelGrid&&) = default;

    /// Takes the values of the brick that starts at `corner`: z runs fastest, and a voxel's channels lie together.
    /// Throws an InputError that names a voxel whose value is not finite.
    void set_brick(const Voxel& corner, const float* values);

    int channels() const { return channels_; }
    const Voxel& size() const { return size_; }
    /// These count whole and partial bricks along each axis.
    const Voxel& bricks() const { return brick_counts_; }
    size_t brick_number(const Voxel& brick) const {
        return (static_cast<size_t>(brick[0]) * brick_counts_[1] + brick[1]) * brick_counts_[2] + brick[2];
    }
    bool is_empty(const Voxel& brick) const { return bricks_[brick_number(brick)] == empty_brick_; }

    /// The voxel must lie within the size.
    Spectrum operator[](const Voxel& voxel) const {
        const float* value = address_of(voxel);
        return channels_ == 1 ? Spectrum(*value) : Spectrum(value[0], value[1], value[2]);
    }

    /// Interpolates within the cube from `lower` to `upper`.
    Spectrum interpolate(const Voxel& lower, const Voxel& upper, const Vec3& weights) const;

    /// A voxel and its value, in any channel.
    struct Extreme {
        Voxel voxel{};
        float value = 0;
    };
    /// The lowest is 0 if no voxel is below 0, and the highest is 0 if none is above.
    const Extreme& lowest() const { return lowest_; }
    const Extreme& highest() const { return highest_; }
    Spectrum mean() const;

    /// This takes a voxel's indices to its centre, in a file that says where its voxels lie. Other grids fill a box.
    std::optional<Transform> index_to_space;
    /// This takes the unit cube to the box that the file gives.
    Transform box;

private:
    const float* address_of(const Voxel& voxel) const {
        const auto [x, y, z] = voxel;
        return bricks_[brick_number({x >> 3, y >> 3, z >> 3})] +
               static_cast<ptrdiff_t>(((x & 7) * 64 + (y & 7) * 8 + (z & 7)) * channels_);
    }

    const float* store(const float* values);

    Voxel first_;
    Voxel size_{};
    Voxel brick_counts_{};
    int channels_;
    std::vector<const float*> bricks_;
    /// Each brick is allocated alone, so it can take over the memory that a reader has just freed.
    std::vector<std::vector<float>> stored_;
    std::map<std::array<float, 3>, const float*> uniform_bricks_;
    const float* empty_brick_ = nullptr;
    Extreme lowest_;
    Extreme highest_;
    Vec3d sum_;
};

}  // namespace nacre::media
