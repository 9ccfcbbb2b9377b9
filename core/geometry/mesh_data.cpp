#include "core/geometry/mesh_data.h"

#include <unordered_map>

namespace nacre {

void MeshData::transform(const Transform& by) {
    for (Vec3& position : positions) position = Vec3(by.point(Vec3d(position)));
    const Transform for_normals = by.for_normals();
    for (Vec3& normal : normals) normal = Vec3(normalize_or(for_normals.vector(Vec3d(normal)), {}));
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
