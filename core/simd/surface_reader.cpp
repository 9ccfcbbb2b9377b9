#include "core/simd/surface_reader.h"

#include "core/geometry/instance_space.h"
#include "core/geometry/outline.h"
#include "core/geometry/packed_quadric.h"
#include "core/geometry/triangle.h"

namespace nacre {
namespace {

constexpr Triangle no_triangle{};
constexpr std::array<Vec3, 2> zeros{};
constexpr Vec2 zero_uv;

void overwrite(Mask lanes, const SurfacePack& from, const TangentsPack& from_tangents, SurfacePack& surface,
               TangentsPack& tangents) {
    surface.position = select(lanes, from.position, surface.position);
    surface.clearance = select(lanes, from.clearance, surface.clearance);
    surface.normal = select(lanes, from.normal, surface.normal);
    surface.shading_normal = select(lanes, from.shading_normal, surface.shading_normal);
    surface.uv = select(lanes, from.uv, surface.uv);
    tangents = {select(lanes, from_tangents.dp_du, tangents.dp_du), select(lanes, from_tangents.dp_dv, tangents.dp_dv)};
}

}  // namespace

SurfaceReader::SurfaceReader(const Accelerator& geometry) : geometry_(geometry) {
    entries_.assign(geometry.items().size() + 1,
                    {&no_triangle, zeros.data(), zeros.data(), &zero_uv, 0, 0, 0, nullptr});
    for (size_t index = 0; index < geometry.items().size(); ++index) {
        Entry& entry = entries_[index];
        entry.quadric = dynamic_cast<const PackedQuadric*>(geometry.items()[index].shape);
        const auto* mesh = dynamic_cast<const PlainMesh*>(geometry.items()[index].shape);
        if (mesh == nullptr || mesh->repairs_normals() || mesh->data().triangles.empty()) continue;
        const MeshData& data = mesh->data();
        if (!data.tangents.empty() && geometry.items()[index].detail.tangents) continue;
        entry = {data.triangles.data(),
                 data.positions.data(),
                 data.normals.empty() ? zeros.data() : data.normals.data(),
                 data.uvs.empty() ? &zero_uv : data.uvs.data(),
                 data.normals.empty() ? 0 : ~0u,
                 data.uvs.empty() ? 0 : ~0u,
                 mesh->side(),
                 nullptr};
    }
    for (const Placement& placement : geometry.contents().placements) {
        placements_.append_one(
            {Affine<Floats>(placement.to_world()), Affine<Floats>(placement.to_local()), placement.moves() ? 1 : 0});
        first_shapes_.push_back(geometry.contents().groups[placement.group()].first);
    }
}

Uints SurfaceReader::shapes_of(const HitPack& hits) const {
    Uints shape = select(hits.found(), hits.shape, static_cast<uint32_t>(entries_.size() - 1));
    if (const Mask is_instanced = hits.found() && hits.instance != Hit::none; any(is_instanced)) {
        const Uints placement = select(is_instanced, hits.instance - geometry_.contents().world_items, 0);
        shape += select(is_instanced, look_up(placement, [&](uint32_t i) { return first_shapes_[i]; }), 0);
    }
    return shape;
}

Mask SurfaceReader::describe_meshes(const HitPack& hits, Uints shape, Detail detail, Floats slack, SurfacePack& surface,
                                    TangentsPack& tangents) const {
    const Columns facts = gather_quads([&](uint32_t lane) { return quad_at(&entries_[shape[lane]].normal_mask); });
    static_assert(offsetof(Entry, side) == offsetof(Entry, normal_mask) + 2 * sizeof(float));
    const Floats side = facts[2];
    const Mask is_mesh = side != 0;
    if (!any(is_mesh)) return is_mesh;
    const Uints primitive = select(is_mesh, hits.primitive, 0);
    std::array<const Entry*, pack_size> meshes;
    std::array<const uint32_t*, pack_size> triangles;
#pragma GCC unroll 16
    for (uint32_t lane = 0; lane < pack_size; ++lane) {
        meshes[lane] = &entries_[shape[lane]];
        triangles[lane] = meshes[lane]->triangles[primitive[lane]].data();
    }
    const auto vectors = [](const Columns& columns) { return Vec3Pack{columns[0], columns[1], columns[2]}; };
    const auto position = [&](size_t corner) __attribute__((always_inline)) {
        return vectors(
            gather_quads([&](uint32_t lane) { return quad_at(&meshes[lane]->positions[triangles[lane][corner]]); }));
    };
    const Vec3Pack origin = position(0);
    const generic::TriangleEdges<Floats> edges{origin, position(1) - origin, position(2) - origin};
    // A lane that is no mesh must not look as if it lay on an edge.
    const Vec2Pack weights = select(is_mesh, hits.barycentric, {0.25f, 0.25f});
    edges.locate(weights, side, slack, surface);
    surface.shading_normal = surface.normal;
    if (any(bits_of(facts[0]) != 0)) {
        const auto normal = [&](size_t corner) __attribute__((always_inline)) {
            return vectors(gather_quads([&](uint32_t lane) {
                const Vec3& stored = meshes[lane]->normals[triangles[lane][corner] & meshes[lane]->normal_mask];
                return Quad{stored.x, stored.y, stored.z, 0};
            }));
        };
        surface.shading_normal = generic::shading_normal(generic::interpolate(normal(0), normal(1), normal(2), weights),
                                                         side, surface.normal);
    }
    if (!detail.uv && !detail.tangents) return is_mesh;

    const auto uv = [&](size_t corner) __attribute__((always_inline)) {
        const Columns stored = gather_quads([&](uint32_t lane) {
            const Vec2 own = meshes[lane]->uvs[triangles[lane][corner] & meshes[lane]->uv_mask];
            return Quad{own.x, own.y, 0, 0};
        });
        return select(bits_of(facts[1]) != 0, Vec2Pack{stored[0], stored[1]},
                      {generic::default_uvs[corner].x, generic::default_uvs[corner].y});
    };
    const std::array uvs{uv(0), uv(1), uv(2)};
    surface.uv = generic::interpolate(uvs[0], uvs[1], uvs[2], weights);
    if (detail.tangents) edges.set_tangents(uvs[1] - uvs[0], uvs[2] - uvs[0], surface.normal, tangents);
    return is_mesh;
}

Mask SurfaceReader::describe_local(const Vec3Pack& origin, const Vec3Pack& direction, const HitPack& hits, Uints shape,
                                   Mask wanted, Detail detail, Floats slack, SurfacePack& surface,
                                   TangentsPack& tangents) const {
    Mask described = wanted && describe_meshes(hits, shape, detail, slack, surface, tangents);
    for_each_distinct(shape, wanted && !described, [&](uint32_t index, Mask lanes) {
        if (entries_[index].quadric == nullptr) return;
        SurfacePack own;
        TangentsPack own_tangents;
        entries_[index].quadric->describe_pack(origin, direction, hits.distance, geometry_.items()[index].detail, own,
                                               own_tangents);
        overwrite(lanes, own, own_tangents, surface, tangents);
        described = described || lanes;
    });
    return described;
}

Mask SurfaceReader::describe_instanced(const RayPack& rays, const HitPack& hits, Uints shape, Mask wanted,
                                       Detail detail, SurfacePack& surface, TangentsPack& tangents) const {
    const Mask is_instanced = wanted && hits.instance != Hit::none;
    const PlacementPack placement =
        placements_[select(is_instanced, hits.instance - geometry_.contents().world_items, 0)];
    const generic::InstanceSpace space(placement.to_world, placement.to_local, rays, hits.distance, {});
    const Mask described = describe_local(select(is_instanced, space.origin, rays.origin),
                                          select(is_instanced, space.direction, rays.direction), hits, shape,
                                          wanted && !(is_instanced && placement.moves != 0), detail,
                                          select(is_instanced, space.slack(), 0), surface, tangents);
    SurfacePack placed = surface;
    space.carry_out(placed);
    overwrite(is_instanced, placed,
              {placement.to_world.vector(tangents.dp_du), placement.to_world.vector(tangents.dp_dv)}, surface,
              tangents);
    return described;
}

void SurfaceReader::describe(const RayPack& rays, const HitPack& hits, Uints shape, Mask wanted, Detail detail,
                             SurfacePack& surface, TangentsPack& tangents) const {
    const Mask described =
        any(wanted && hits.instance != Hit::none)
            ? describe_instanced(rays, hits, shape, wanted, detail, surface, tangents)
            : describe_local(rays.origin, rays.direction, hits, shape, wanted, detail, 0, surface, tangents);
    (wanted && !described).for_each([&](uint32_t lane) {
        Surface own;
        geometry_.describe(rays[lane], hits[lane], own);
        surface.set(lane, own);
        set_lane(surface.shading_normal, lane, own.shading_normal);
        surface.uv.set(lane, own.uv);
        set_lane(tangents.dp_du, lane, own.dp_du);
        set_lane(tangents.dp_dv, lane, own.dp_dv);
    });
}

}  // namespace nacre
