#include "core/geometry/mesh_data.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <span>
#include <unordered_map>

#include "core/math/lanes.h"
#include "core/math/trigonometry.h"

namespace nacre {
namespace {

/// What a face adds to the normal at each of its corners.
std::array<Vec3, 3> shares_of_normal(const std::array<Vec3, 3>& corners, Smoothing smoothing) {
    const auto& [a, b, c] = corners;
    const Vec3 perpendicular = cross(b - a, c - a);
    const float twice_area = length(perpendicular);
    if (!(twice_area > 0)) return {};
    if (smoothing == Smoothing::area) return {perpendicular, perpendicular, perpendicular};
    const Vec3 normal = perpendicular / twice_area;
    const Lanes along{dot(b - a, c - a), dot(c - b, a - b), dot(a - c, b - c)};
    const Lanes angles = for_lanes([&](uint32_t corner) { return angle_of(twice_area, along[corner]); });
    return {normal * angles[0], normal * angles[1], normal * angles[2]};
}

}  // namespace

void MeshData::transform(const Transform& by) {
    for (Vec3& position : positions) position = Vec3(by.point(Vec3d(position)));
    const Transform for_normals = by.for_normals();
    for (Vec3& normal : normals) normal = Vec3(normalize_or(for_normals.vector(Vec3d(normal)), {}));
}

void MeshData::compute_normals(Smoothing smoothing) {
    if (smoothing == Smoothing::none) return;
    normals.assign(positions.size(), {});
    // Each thread owns a range of the vertices and goes through all triangles, so every sum is in the triangles' order.
    constexpr size_t fewest_vertices = 1 << 15;
    const size_t ranges =
        std::min<size_t>(positions.size() / fewest_vertices + 1, tbb::this_task_arena::max_concurrency());
    tbb::parallel_for(size_t{0}, ranges, [&](size_t range) {
        const size_t first = positions.size() * range / ranges;
        const size_t count = positions.size() * (range + 1) / ranges - first;
        const auto is_own = [&](uint32_t vertex) { return vertex - first < count; };
        for (const Triangle& triangle : triangles) {
            if (std::ranges::none_of(triangle, is_own)) continue;
            const std::array shares =
                shares_of_normal({positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]}, smoothing);
            for (size_t i = 0; i < 3; ++i) {
                if (is_own(triangle[i])) normals[triangle[i]] += shares[i];
            }
        }
        for (Vec3& normal : std::span(normals).subspan(first, count)) normal = normalize_or(normal, {});
    });
}

MeshData MeshData::part(const std::vector<uint32_t>& chosen) const {
    MeshData result;
    std::unordered_map<uint32_t, uint32_t> renumbered;
    for (const uint32_t index : chosen) {
        for (uint32_t& vertex : result.triangles.emplace_back(triangles[index])) {
            const auto [known, is_new] = renumbered.try_emplace(vertex, static_cast<uint32_t>(renumbered.size()));
            if (is_new) result.positions.push_back(positions[vertex]);
            if (is_new && !normals.empty()) result.normals.push_back(normals[vertex]);
            if (is_new && !uvs.empty()) result.uvs.push_back(uvs[vertex]);
            vertex = known->second;
        }
    }
    return result;
}

}  // namespace nacre
