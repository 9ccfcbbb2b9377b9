#pragma once

#include "core/geometry/mesh_data.h"

namespace nacre {

/// Adds the square centre +- u +- v, facing along u x v, with texture coordinates from 0 to 1 along the two.
/// The first triangle has the corners (0, 0), (1, 0), (0, 1), and the second (1, 1), (0, 1), (1, 0).
inline void add_square(MeshData& mesh, const Vec3& centre, const Vec3& u, const Vec3& v) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
        mesh.positions.push_back(centre + u * (2 * uv.x - 1) + v * (2 * uv.y - 1));
        mesh.uvs.push_back(uv);
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first + 3, first + 2, first + 1});
}

}  // namespace nacre
