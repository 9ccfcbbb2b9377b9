#include "io/mesh/polygons.h"

#include <numeric>

namespace nacre {

void triangulate(std::span<const Vec3> corners, std::vector<Triangle>& triangles) {
    Vec3d normal;
    for (size_t i = 2; i < corners.size(); ++i)
        normal += cross(Vec3d(corners[i - 1] - corners[0]), Vec3d(corners[i] - corners[0]));
    const auto turn = [&](uint32_t a, uint32_t b, uint32_t c) {
        return dot(cross(Vec3d(corners[b] - corners[a]), Vec3d(corners[c] - corners[a])), normal);
    };

    std::vector<uint32_t> left(corners.size());
    std::iota(left.begin(), left.end(), 0u);
    const auto is_fan = [&] {
        for (size_t i = 2; i < left.size(); ++i) {
            if (turn(left[0], left[i - 1], left[i]) < 0) return false;
        }
        return true;
    };
    // Clipping takes cubic time at worst, and a polygon that crosses itself may have no ear.
    constexpr size_t most_clipped = 2000;
    for (size_t tip = 0, misses = 0;
         left.size() > 3 && left.size() <= most_clipped && misses < left.size() && !is_fan(); tip %= left.size()) {
        const Triangle ear{left[(tip + left.size() - 1) % left.size()], left[tip], left[(tip + 1) % left.size()]};
        const auto is_inside = [&](uint32_t other) {
            const bool is_corner =
                std::ranges::any_of(ear, [&](uint32_t corner) { return corners[corner] == corners[other]; });
            return !is_corner && turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 &&
                   turn(ear[2], ear[0], other) >= 0;
        };
        if (turn(ear[0], ear[1], ear[2]) <= 0 || std::ranges::any_of(left, is_inside)) {
            ++misses;
            ++tip;
            continue;
        }
        triangles.push_back(ear);
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
        misses = 0;
    }
    for (size_t i = 2; i < left.size(); ++i) triangles.push_back({left[0], left[i - 1], left[i]});
}

}  // namespace nacre
