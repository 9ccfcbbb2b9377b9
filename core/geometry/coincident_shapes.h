#pragma once

#include <map>

#include "core/geometry/embree_geometry.h"
#include "core/geometry/mesh_data.h"

namespace nacre::embree {

/// Settles ties between shapes that coincide within rounding, as a rug does with its floor. The shape that loses has a
/// hole wherever the other lies, so every kind of ray finds the same one, and none that leaves or aims at the winner is
/// stopped by the loser. It serves the shapes of one Embree scene: those of the world, or of one group.
class CoincidentShapes {
public:
    /// Probes the committed scene, whose ids count along `shapes`, and marks the shapes that have holes. Those of
    /// `outside_tree` are quadrics that the scene lacks.
    CoincidentShapes(RTCScene scene, std::span<const Accelerator::Item> items, std::span<ShapeData> shapes,
                     std::span<const uint32_t> outside_tree);

    /// Whether a hit on one of the marked shapes lies in a hole.
    bool is_hidden(const ShapeData& shape, const Ray& ray, const Hit& hit) const;

    /// Lists the pairs that lie face to face, with the lower id first.
    std::span<const std::pair<uint32_t, uint32_t>> face_to_face() const { return face_to_face_; }

private:
    /// What the probes of one shape have shown of another that coincides with it.
    struct Overlap {
        bool is_opposed = false;
        // These hold if one is a solid that stands on the other, wherever they meet.
        bool own_is_solid = true;
        bool other_is_solid = true;
    };

    /// Calls `visit(other, its_surface)` for each other shape that passes through the point, and is parallel there.
    template <class Visit>
    void for_each_at(const Surface& point, uint32_t own, Visit visit) const;
    std::optional<Surface> surface_at(const Surface& point, uint32_t shape, uint32_t primitive) const;
    bool is_solid_behind(const Surface& point, uint32_t shape) const;
    std::map<uint32_t, Overlap> probe(uint32_t shape) const;

    bool outranks(uint32_t shape, uint32_t other) const;
    bool both_glow(uint32_t shape, uint32_t other) const;
    void add_hole(uint32_t loser, const Bounds& box);

    RTCScene scene_;
    std::span<const Accelerator::Item> items_;
    std::span<ShapeData> shapes_;
    std::span<const uint32_t> outside_tree_;
    /// Any other shape has null here.
    std::vector<const MeshData*> meshes_;
    /// No two surfaces that coincide are further apart than this.
    float search_radius_ = 0;
    /// Only the shapes that coincide with another have these.
    std::vector<double> areas_;
    /// For each shape, a few boxes hold all of its holes.
    std::vector<std::vector<Bounds>> holes_;
    std::vector<std::pair<uint32_t, uint32_t>> face_to_face_;
};

inline bool is_of_camera(const Ray& ray) { return ray.kind == RayKind::camera || ray.kind == RayKind::to_camera; }

inline bool is_from_behind(const Ray& ray, const Surface& point) {
    return (dot(point.normal, ray.direction) > 0) != (ray.kind == RayKind::to_camera);
}

/// Whether a ray sees the shape at a point where it meets it.
inline bool is_seen(const ShapeData& data, const Ray& ray, const Hit& hit) {
    if (data.culls_back_faces && is_of_camera(ray)) {
        Surface point;
        data.shape->describe(ray, hit, {}, point);
        if (is_from_behind(ray, point)) return false;
    }
    return data.visibility.includes(ray.kind) &&
           (data.coincident == nullptr || !data.coincident->is_hidden(data, ray, hit));
}

}  // namespace nacre::embree
