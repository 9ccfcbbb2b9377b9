#pragma once

#include "core/geometry/accelerator.h"
#include "core/geometry/mesh_data.h"
#include "core/simd/ray_pack.h"
#include "core/simd/rows.h"

namespace nacre {

class PackedQuadric;

/// Does for packs what Accelerator::describe does. Hits on plain meshes, spheres and disks, in instances at rest too,
/// are worked out together, and any others one at a time.
class SurfaceReader {
public:
    explicit SurfaceReader(const Accelerator& geometry);

    /// Gives each hit's shape by its number in the scene. A ray that found none gets the number after the last.
    Uints shapes_of(const HitPack& hits) const;

    /// Describes the hits of `wanted`, which must have been found, in at least this detail.
    void describe(const RayPack& rays, const HitPack& hits, Uints shape, Mask wanted, Detail detail,
                  SurfacePack& surface, TangentsPack& tangents) const;

private:
    /// A mesh that lacks normals or texture coordinates has a mask of 0 for them, so that every vertex reads a zero.
    struct Entry {
        const Triangle* triangles;
        const Vec3* positions;
        const Vec3* normals;
        const Vec2* uvs;
        uint32_t normal_mask;
        uint32_t uv_mask;
        /// It is 0 for a shape that is no plain mesh.
        float side;
        const PackedQuadric* quadric;
    };

    struct PlacementPack {
        Affine<Floats> to_world;
        Affine<Floats> to_local;
        Uints moves;
    };

    /// These work in the shapes' own space, and return the lanes that they have described.
    Mask describe_local(const Vec3Pack& origin, const Vec3Pack& direction, const HitPack& hits, Uints shape,
                        Mask wanted, Detail detail, Floats slack, SurfacePack& surface, TangentsPack& tangents) const;
    Mask describe_instanced(const RayPack& rays, const HitPack& hits, Uints shape, Mask wanted, Detail detail,
                            SurfacePack& surface, TangentsPack& tangents) const;
    Mask describe_meshes(const HitPack& hits, Uints shape, Detail detail, Floats slack, SurfacePack& surface,
                         TangentsPack& tangents) const;

    const Accelerator& geometry_;
    /// There is one for each shape, and then a blank one.
    std::vector<Entry> entries_;
    Rows<PlacementPack> placements_;
    /// For each placement, this is the number in the scene of its group's first shape.
    std::vector<uint32_t> first_shapes_;
};

}  // namespace nacre
