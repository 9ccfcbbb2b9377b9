#include "core/geometry/mesh_data.h"

#include <unordered_map>

#include "core/math/trigonometry.h"

namespace nacre {

void MeshData::transform(const Transform& by) {
    for (Vec3& position : positions) position = Vec3(by.point(Vec3d(position)));
    const Transform for_normals = by.for_normals();
    for (Vec3& normal : normals) normal = Vec3(normalize_or(for_normals.vector(Vec3d(normal)), {}));
}

void MeshData::compute_normals(Smoothing smoothing) {
    if (smoothing == Smoothing::none) return;
    normals.assign(positions.size(), {});
    for (const Triangle& triangle : triangles) {
        const std::array corners{positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
        const Vec3 perpendicular = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const float twice_area = length(perpendicular);
        if (!(twice_area > 0)) continue;
        for (size_t i = 0; i < 3; ++i) {
            const float along = dot(corners[(i + 1) % 3] - corners[i], corners[(i + 2) % 3] - corners[i]);
            normals[triangle[i]] +=
                perpendicular * (smoothing == Smoothing::area ? 1 : angle_of(twice_area, along) / twice_area);
        }
    }
    for (Vec3& normal : normals) normal = normalize_or(normal, {});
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
