#pragma once

#include "core/geometry/accelerator.h"
#include "core/geometry/mesh_data.h"
#include "core/simd/ray_pack.h"

namespace nacre {

struct SurfacePack {
    AnchorPack anchor;
    Vec3Pack shading_normal;
    /// Its number in the scene; 0 where nothing was hit.
    Uints shape;
    /// The lanes that were described one at a time, and so have their whole Surface.
    Mask is_whole;
};

/// Accelerator::describe for packs. Hits on plain meshes are worked out together, and the others one at a time.
class SurfaceReader {
public:
    explicit SurfaceReader(const Accelerator& geometry);

    /// Of the hits in `wanted`, which must have been found. `surfaces` has one for each lane.
    void describe(const RayPack& rays, const HitPack& hits, Mask wanted, SurfacePack& pack, Surface* surfaces) const;

    /// Gives a lane its Surface, unless it is whole already.
    void complete(const RayPack& rays, const HitPack& hits, const SurfacePack& pack, uint32_t lane,
                  Surface& surface) const;

private:
    struct Mesh {
        const Triangle* triangles;
        const Vec3* positions;
        const Vec3* normals;
        /// 0 where it has no normals, so that every vertex reads the same zero.
        uint32_t normal_mask;
        /// 0 for a shape that is not a plain mesh.
        float side;
        const Vec2* uvs;
        const Shape* shape;
        bool needs_tangents;
    };

    /// Returns the lanes that it has described.
    Mask describe_plain(const HitPack& hits, Mask wanted, SurfacePack& pack) const;

    const Accelerator& geometry_;
    /// One for each shape, and a blank one.
    std::vector<Mesh> meshes_;
};

}  // namespace nacre
