#include "core/geometry/mesh_data.h"

#include "core/math/trigonometry.h"

namespace nacre {

void MeshData::transform(const Transform& by) {
    for (Vec3& position : positions) position = Vec3(by.point(Vec3d(position)));
    const Transform for_normals = by.for_normals();
    for (Vec3& normal : normals) normal = Vec3(normalize_or(for_normals.vector(Vec3d(normal)), {}));
}

void MeshData::compute_smooth_normals() {
    normals.assign(positions.size(), {});
    for (const Triangle& triangle : triangles) {
        const std::array corners{positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
        const Vec3 perpendicular = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const float twice_area = length(perpendicular);
        if (!(twice_area > 0)) continue;
        for (size_t i = 0; i < 3; ++i) {
            const float along = dot(corners[(i + 1) % 3] - corners[i], corners[(i + 2) % 3] - corners[i]);
            normals[triangle[i]] += perpendicular * (angle_of(twice_area, along) / twice_area);
        }
    }
    for (Vec3& normal : normals) normal = normalize_or(normal, {});
}

}  // namespace nacre
