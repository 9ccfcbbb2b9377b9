#include "core/geometry/few_triangles.h"

#include "core/geometry/coincident_shapes.h"
#include "core/geometry/triangle_mesh.h"
#include "core/simd/rows.h"

namespace nacre::embree {
namespace {

Vec2Pack normalized(const Vec3Pack& weights) {
    return Vec2Pack{weights.y, weights.z} * (1 / (weights.x + weights.y + weights.z));
}

}  // namespace

bool FewTriangles::can_hold(std::span<const ShapeData> shapes, size_t left_out) {
    size_t meshes = 0;
    size_t triangles = 0;
    for (const ShapeData& data : shapes) {
        if (const auto* mesh = dynamic_cast<const TriangleMesh*>(data.shape)) {
            ++meshes;
            triangles += mesh->data().triangles.size();
        }
    }
    return meshes + left_out == shapes.size() && triangles <= most_triangles;
}

FewTriangles::FewTriangles(std::span<const ShapeData> shapes) : shapes_(shapes) {
    const auto number_of = [&](const Vec3& vertex) {
        const auto number = static_cast<uint32_t>(std::ranges::find(vertices_, vertex) - vertices_.begin());
        if (number == vertices_.size()) vertices_.push_back(vertex);
        return number;
    };
    for (uint32_t shape = 0; shape < shapes.size(); ++shape) {
        const auto* mesh = dynamic_cast<const TriangleMesh*>(shapes[shape].shape);
        for (uint32_t primitive = 0; mesh != nullptr && primitive < mesh->data().triangles.size(); ++primitive) {
            const auto corner = [&](size_t i) { return mesh->data().positions[mesh->data().triangles[primitive][i]]; };
            const Vec3d normal =
                normalize_or(cross(Vec3d(corner(1)) - Vec3d(corner(0)), Vec3d(corner(2)) - Vec3d(corner(0))), {});
            faces_.push_back({{number_of(corner(0)), number_of(corner(1)), number_of(corner(2))},
                              corner(0),
                              Vec3(normal),
                              shape,
                              primitive,
                              shapes[shape].may_be_unseen()});
        }
    }
}

template <class Visit>
[[gnu::always_inline]] inline void FewTriangles::for_each_hit(const RayPack& rays, const Floats& reach,
                                                              Visit visit) const {
    // Each vertex is projected along the ray once, and an edge's function is exactly the opposite of its reverse's, so
    // no ray slips between two triangles (Woop, Benthin and Wald 2013).
    const FramePack across = generic::frame_around(rays.direction);
    std::array<std::array<Floats, 2>, 3 * most_triangles> projected;
    for (size_t i = 0; i < vertices_.size(); ++i) {
        const Vec3Pack offset = Vec3Pack(vertices_[i]) - rays.origin;
        projected[i] = {dot(offset, across.s), dot(offset, across.t)};
    }
    const auto edge = [&](uint32_t from, uint32_t to) {
        return projected[from][0] * projected[to][1] - projected[from][1] * projected[to][0];
    };

    for (const Face& face : faces_) {
        const auto [a, b, c] = face.corners;
        const Vec3Pack weights{edge(b, c), edge(c, a), edge(a, b)};
        // The distance is that to the plane, as it is in Embree, whose rounding the ray offsets allow for.
        const Vec3Pack normal(face.normal);
        const Floats distance = dot(Vec3Pack(face.origin) - rays.origin, normal) / dot(rays.direction, normal);
        const Mask is_within = (min(min(weights.x, weights.y), weights.z) >= 0) != (max_component(weights) <= 0);
        Mask lanes = is_within && distance > 0 && distance < reach;
        if (face.is_filtered) [[unlikely]] {
            lanes.for_each([&, barycentric = normalized(weights)](uint32_t lane) {
                lanes.set(lane, is_seen(shapes_[face.shape], rays[lane],
                                        {distance[lane], barycentric[lane], face.primitive}));
            });
        }
        visit(face, lanes, distance, weights);
    }
}

HitPack FewTriangles::intersect(const RayPack& rays) const {
    HitPack hits{rays.reach, {}, 0, Hit::none, Hit::none};
    Vec3Pack nearest{1, 0, 0};
    for_each_hit(rays, hits.distance, [&](const Face& face, Mask lanes, Floats distance, const Vec3Pack& weights) {
        hits.distance = select(lanes, distance, hits.distance);
        hits.shape = select(lanes, face.shape, hits.shape);
        hits.primitive = select(lanes, face.primitive, hits.primitive);
        nearest = select(lanes, weights, nearest);
    });
    hits.barycentric = normalized(nearest);
    return hits;
}

void FewTriangles::find_obstacles(const RayPack& rays, std::span<Obstacle> obstacles) const {
    Mask is_blocked;
    Mask may_cross;
    for_each_hit(rays, rays.reach, [&](const Face& face, Mask lanes, Floats /*distance*/, const Vec3Pack& /*weights*/) {
        const bool is_crossable = shapes_[face.shape].is_crossable;
        is_blocked = is_blocked || (lanes && !is_crossable);
        may_cross = may_cross || (lanes && is_crossable);
    });
    const auto code = [](Obstacle obstacle) { return Uints(static_cast<uint32_t>(obstacle)); };
    const Uints found = select(is_blocked, code(Obstacle::opaque),
                               select(may_cross, code(Obstacle::maybe_crossable), code(Obstacle::none)));
    for (uint32_t lane = 0; lane < std::min<size_t>(obstacles.size(), pack_size); ++lane)
        obstacles[lane] = static_cast<Obstacle>(found[lane]);
}

}  // namespace nacre::embree
