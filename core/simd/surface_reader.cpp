#include "core/simd/surface_reader.h"

#include "core/geometry/outline.h"
#include "core/simd/rows.h"

namespace nacre {
namespace {

constexpr Triangle no_triangle{};
constexpr std::array<Vec3, 2> zeros{};

}  // namespace

SurfaceReader::SurfaceReader(const Accelerator& geometry) : geometry_(geometry) {
    meshes_.assign(geometry.items().size() + 1,
                   {&no_triangle, zeros.data(), zeros.data(), 0, 0, nullptr, nullptr, false});
    for (size_t index = 0; index < geometry.items().size(); ++index) {
        const auto* mesh = dynamic_cast<const PlainMesh*>(geometry.items()[index].shape);
        if (mesh == nullptr || mesh->repairs_normals() || mesh->data().triangles.empty()) continue;
        const MeshData& data = mesh->data();
        meshes_[index] = {data.triangles.data(),
                          data.positions.data(),
                          data.normals.empty() ? zeros.data() : data.normals.data(),
                          data.normals.empty() ? 0 : ~0u,
                          mesh->side(),
                          data.uvs.empty() ? nullptr : data.uvs.data(),
                          mesh,
                          geometry.items()[index].detail.tangents};
    }
}

/// TriangleMesh::locate gives the reasons for the bounds.
inline Mask SurfaceReader::describe_plain(const HitPack& hits, Mask wanted, SurfacePack& pack) const {
    const Uints index =
        select(wanted & (hits.instance == Hit::none), hits.shape, static_cast<uint32_t>(meshes_.size() - 1));
    const Floats side = Floats::generate([&](uint32_t lane) { return meshes_[index[lane]].side; });
    const Uints primitive = select(side != 0, hits.primitive, 0);
    std::array<const Mesh*, pack_size> meshes{};
    std::array<const uint32_t*, pack_size> triangles{};
    uint32_t has_normals = 0;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < pack_size; ++lane) {
        meshes[lane] = &meshes_[index[lane]];
        triangles[lane] = meshes[lane]->triangles[primitive[lane]].data();
        has_normals |= meshes[lane]->normal_mask;
    }
    const auto vectors = [](const Columns& columns) { return Vec3Pack{columns[0], columns[1], columns[2]}; };
    const auto position = [&](size_t corner) __attribute__((always_inline)) {
        return vectors(
            gather_quads([&](uint32_t lane) { return quad_at(&meshes[lane]->positions[triangles[lane][corner]]); }));
    };
    const Vec3Pack corner = position(0);
    const Vec3Pack edge1 = position(1) - corner;
    const Vec3Pack edge2 = position(2) - corner;
    const Vec3Pack perpendicular = cross(edge1, edge2);
    const Floats twice_area = length(perpendicular);
    const Vec3Pack normal = perpendicular * (side / twice_area);
    const Vec3Pack extent = abs(edge1) + abs(edge2);
    const Vec3Pack error = abs(corner) * (3 * unit_roundoff) + extent * (16 * unit_roundoff);
    const Floats size = max_component(extent);
    const auto [u, v] = hits.barycentric;
    pack.anchor = {corner + (edge1 * u + edge2 * v), dot(abs(normal), error) + unit_roundoff * size, normal};
    pack.shading_normal = normal;
    if (has_normals != 0) {
        const auto normal_at = [&](size_t vertex) __attribute__((always_inline)) {
            return vectors(gather_quads([&](uint32_t lane) {
                const Vec3& stored = meshes[lane]->normals[triangles[lane][vertex] & meshes[lane]->normal_mask];
                return Quad{stored.x, stored.y, stored.z, 0};
            }));
        };
        const Vec3Pack first = normal_at(0);
        const Vec3Pack smooth = first + ((normal_at(1) - first) * u + (normal_at(2) - first) * v);
        const Floats squared = length_squared(smooth);
        pack.shading_normal =
            select(squared > std::numeric_limits<float>::min(), smooth * (side / sqrt(squared)), normal);
    }
    // A point within rounding of an edge must be moved inwards, which is left to the mesh.
    return (twice_area > 0) & (min(min(u, v), 1 - u - v) * twice_area >= 2 * max_component(error) * size);
}

void SurfaceReader::describe(const RayPack& rays, const HitPack& hits, Mask wanted, SurfacePack& pack,
                             Surface* surfaces) const {
    pack.is_whole = wanted & !describe_plain(hits, wanted, pack);
    pack.shape = select(wanted, hits.shape, 0);
    pack.is_whole.for_each([&](uint32_t lane) {
        Surface& surface = surfaces[lane];
        geometry_.describe(rays[lane], hits[lane], surface);
        pack.anchor.set(lane, surface);
        set_lane(pack.shading_normal, lane, surface.shading_normal);
        pack.shape.set(lane, surface.shape_index);
    });
}

void SurfaceReader::complete(const RayPack& rays, const HitPack& hits, const SurfacePack& pack, uint32_t lane,
                             Surface& surface) const {
    if (pack.is_whole[lane]) return;
    const Mesh& mesh = meshes_[pack.shape[lane]];
    if (mesh.needs_tangents) return geometry_.describe(rays[lane], hits[lane], surface);
    surface.position = surface.local_position = lane_of(pack.anchor.position, lane);
    surface.normal = lane_of(pack.anchor.normal, lane);
    surface.clearance = pack.anchor.clearance[lane];
    surface.shading_normal = lane_of(pack.shading_normal, lane);
    surface.shape = mesh.shape;
    surface.shape_index = pack.shape[lane];
    surface.primitive = hits.primitive[lane];
    surface.distance = hits.distance[lane];
    surface.is_lifted = false;
    const Vec2 weights = hits.barycentric[lane];
    surface.uv = surface.barycentric = weights;
    if (mesh.uvs == nullptr) return;
    const auto [a, b, c] = mesh.triangles[surface.primitive];
    surface.uv = mesh.uvs[a] + ((mesh.uvs[b] - mesh.uvs[a]) * weights.x + (mesh.uvs[c] - mesh.uvs[a]) * weights.y);
}

}  // namespace nacre
