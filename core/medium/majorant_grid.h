#pragma once

#include "core/medium/volume.h"

namespace nacre::media {

/// An upper bound on a volume in each brick of its grid, which lets tracking stride through thin and empty parts.
/// Outside the grid's box the bound is 0.
class MajorantGrid {
public:
    /// The volume must outlive it.
    explicit MajorantGrid(const Volume& volume);

    /// Calls `visit(start, end, majorant)` for each stretch of a ray where the bound is above 0, until it returns
    /// false. The ray is in the volume's index space. This is the traversal of Amanatides and Woo (1987).
    template <class Visit>
    void for_each_stretch(const Vec3& origin, const Vec3& direction, float reach, Visit visit) const {
        const std::array from{origin.x, origin.y, origin.z};
        const std::array along{direction.x, direction.y, direction.z};
        std::array<float, 3> per_step{};
        float start = 0;
        for (size_t axis = 0; axis < 3; ++axis) {
            per_step[axis] = std::copysign(std::min(1 / std::abs(along[axis]), 1e30f), along[axis]);
            const float near = (occupied_[0][axis] - from[axis]) * per_step[axis];
            const float far = (occupied_[1][axis] - from[axis]) * per_step[axis];
            start = std::max(start, std::min(near, far));
            reach = std::min(reach, std::max(near, far));
        }
        if (!(start < reach)) return;

        constexpr float side = VoxelGrid::brick_side;
        Voxel brick{};
        const auto exit_along = [&](size_t axis) {
            return (side * static_cast<float>(brick[axis] + (per_step[axis] > 0 ? 1 : 0)) - from[axis]) *
                   per_step[axis];
        };
        std::array<float, 3> exits{};
        for (size_t axis = 0; axis < 3; ++axis) {
            brick[axis] = static_cast<int>(generic::clamp((from[axis] + along[axis] * start) / side, 0,
                                                          static_cast<float>(grid_.bricks()[axis] - 1)));
            exits[axis] = exit_along(axis);
        }
        while (true) {
            const size_t nearer = exits[1] < exits[0] ? 1 : 0;
            const size_t axis = exits[2] < exits[nearer] ? 2 : nearer;
            const float end = std::clamp(exits[axis], start, reach);
            const float majorant = majorants_[grid_.brick_number(brick)];
            if ((majorant > 0 && !visit(start, end, majorant)) || end == reach) return;
            brick[axis] += per_step[axis] > 0 ? 1 : -1;
            if (brick[axis] < 0 || brick[axis] == grid_.bricks()[axis]) return;
            exits[axis] = exit_along(axis);
            start = end;
        }
    }

private:
    const VoxelGrid& grid_;
    std::vector<float> majorants_;
    /// These are the corners of the box round all bricks whose bound is above 0.
    std::array<std::array<float, 3>, 2> occupied_{};
};

}  // namespace nacre::media
