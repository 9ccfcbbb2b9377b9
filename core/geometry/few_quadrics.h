#pragma once

#include "core/geometry/embree_geometry.h"
#include "core/geometry/packed_quadric.h"

namespace nacre::embree {

/// The spheres and disks of a world that has only a few. Every ray is tested against them all, a pack at a time, which
/// is quicker than Embree's second tree and its callback for each ray.
class FewQuadrics {
public:
    /// Takes the world's shapes, which must outlive it. It chooses all of their packed quadrics, or none.
    explicit FewQuadrics(std::span<const ShapeData> shapes);

    /// They are in order.
    std::span<const uint32_t> ids() const { return ids_; }

    // These improve on what the tree has found.
    void intersect(const Ray& ray, Hit& hit) const;
    void intersect(const RayPack& rays, HitPack& hits) const;
    void obstruct(const Ray& ray, Obstacle& obstacle) const;
    void obstruct(const RayPack& rays, std::span<Obstacle> obstacles) const;

private:
    float distance_to(size_t index, const Ray& ray, float reach) const;
    Floats distances_to(size_t index, const RayPack& rays, Floats reach) const;
    void add_obstacle(size_t index, Obstacle& obstacle) const;

    std::span<const ShapeData> shapes_;
    std::vector<uint32_t> ids_;
    std::vector<const Quadric*> quadrics_;
    std::vector<const PackedQuadric*> packed_;
    /// Each has a centre and a radius, and holds its shape.
    std::vector<std::pair<Vec3, float>> balls_;
};

}  // namespace nacre::embree
