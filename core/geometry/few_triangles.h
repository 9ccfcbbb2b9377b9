#pragma once

#include "core/geometry/embree_geometry.h"
#include "core/simd/ray_pack.h"

namespace nacre::embree {

/// The triangles of a world that has only a few dozen. A pack of rays is tested against them all with no branch, which
/// is several times quicker than leading each ray through a tree.
class FewTriangles {
public:
    /// Whether these shapes, less those that are `left_out`, are all meshes and small enough together.
    static bool can_hold(std::span<const ShapeData> shapes, size_t left_out);

    /// Takes the meshes among the world's shapes, which must outlive it.
    explicit FewTriangles(std::span<const ShapeData> shapes);

    HitPack intersect(const RayPack& rays) const;
    void find_obstacles(const RayPack& rays, std::span<Obstacle> obstacles) const;

private:
    /// Beyond this, Embree's shadow rays are the quicker.
    static constexpr size_t most_triangles = size_t{6} * pack_size;

    struct Face {
        std::array<uint32_t, 3> corners;
        Vec3 origin;
        Vec3 normal;
        uint32_t shape;
        uint32_t primitive;
        /// Whether some rays do not see some of it.
        bool is_filtered;
    };

    /// Calls `visit(face, lanes, distance, weights)` with the lanes that meet each face within `reach`, which it may
    /// shorten. The barycentric weights are not normalised.
    template <class Visit>
    void for_each_hit(const RayPack& rays, const Floats& reach, Visit visit) const;

    std::span<const ShapeData> shapes_;
    std::vector<Vec3> vertices_;
    std::vector<Face> faces_;
};

}  // namespace nacre::embree
