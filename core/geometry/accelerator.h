#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/placement.h"

namespace nacre {

/// `fast` and `quality` are the same tree, since Embree has no better one that is watertight.
enum class BvhKind : uint8_t { fast, quality, compact, by_size };

struct RayPack;
struct HitPack;

/// What stands in a shadow ray's way.
enum class Obstacle : uint8_t { none, opaque, maybe_crossable };

/// Finds what rays hit, through Embree. Traversal is watertight, and a ray's answer does not depend on the rays that
/// are traced with it. Where two shapes coincide, one of them hides the other from every kind of ray.
class Accelerator {
public:
    /// Where shapes coincide, the one that comes last here is seen, and among equals the smallest.
    enum class Precedence : uint8_t { transmits, opaque, glows };

    struct Item {
        const Shape* shape;
        Visibility visibility;
        /// What the shape's material and emitter read.
        Detail detail;
        /// Whether light may get through it, so that a shadow ray must look closer.
        bool is_crossable = false;
        Precedence precedence = Precedence::opaque;
    };

    /// A run of items.
    struct Group {
        uint32_t first = 0;
        uint32_t count = 0;
    };

    struct Contents {
        /// Those that stand in the world come first, and those of the groups after them.
        std::vector<Item> items;
        uint32_t world_items = 0;
        std::vector<Group> groups;
        std::vector<Placement> placements;
    };

    Accelerator(Contents contents, BvhKind bvh);
    Accelerator(const Accelerator&) = delete;
    Accelerator& operator=(const Accelerator&) = delete;
    ~Accelerator();

    Hit intersect(const Ray& ray) const;
    bool occluded(const Ray& ray) const;

    // These trace many rays in packets. `coherent` has no effect: in Embree's coherent mode, which of two surfaces
    // at one distance a ray finds depends on the other rays.
    void intersect(std::span<const Ray> rays, std::span<Hit> hits, bool coherent) const;
    void occluded(std::span<const Ray> rays, std::span<uint8_t> blocked, bool coherent) const;
    /// A ray that meets both kinds has an opaque obstacle.
    void find_obstacles(std::span<const Ray> rays, std::span<Obstacle> obstacles) const;

    // These trace the first `count` rays of some packs, or one for each obstacle.
    void intersect(std::span<const RayPack> rays, size_t count, std::span<HitPack> hits, bool coherent) const;
    void find_obstacles(std::span<const RayPack> rays, std::span<Obstacle> obstacles) const;

    void describe(const Ray& ray, const Hit& hit, Surface& surface) const {
        surface.is_lifted = false;
        surface.distance = hit.distance;
        surface.instance = hit.instance;
        if (hit.instance == Hit::none) {
            const Item& item = contents_.items[hit.shape];
            item.shape->describe(ray, hit, item.detail, surface);
            surface.shape_index = hit.shape;
            surface.local_position = surface.position;
        } else {
            const Placement& placement = contents_.placements[hit.instance - contents_.world_items];
            surface.shape_index = contents_.groups[placement.group()].first + hit.shape;
            const Item& item = contents_.items[surface.shape_index];
            placement.describe(*item.shape, ray, hit, item.detail, surface);
        }
    }

    /// Whether an accelerator that was built from these would be the same. It never is if anything moves.
    bool serves(const Contents& contents, BvhKind bvh) const;

    /// It is never `by_size`.
    BvhKind kind() const { return kind_; }
    std::span<const Item> items() const { return contents_.items; }
    const Contents& contents() const { return contents_; }
    Visibility visibility(uint32_t shape) const { return contents_.items[shape].visibility; }

    /// Lists the pairs of shapes that touch over an area, face to face.
    std::vector<std::pair<uint32_t, uint32_t>> face_to_face() const;

    const Bounds& bounds() const { return bounds_; }
    /// Of each triangle and quadric as the shutter opens; of whole instances, where there are many.
    std::vector<Bounds> boxes() const;

private:
    struct Embree;

    Contents contents_;
    BvhKind kind_;
    std::unique_ptr<Embree> embree_;
    Bounds bounds_;
};

}  // namespace nacre
