#pragma once

#include "core/geometry/triangle_mesh.h"

namespace nacre {

/// The form of one part of a shape. From beyond twice its radius, the shape samples a flat part by area, and a sphere
/// by the cone that it fills.
struct Outline {
    enum class Kind : uint8_t { triangle, rectangle, sphere, disk };

    Kind kind;
    /// A corner, or the centre of a sphere or a disk.
    Vec3 origin;
    Vec3 first_edge;
    Vec3 second_edge;
    /// This is measured from the centre. A part that is sampled by area from everywhere has 0.
    float radius_squared;
};

/// A Shape also derives from this if its parts can be sampled from their outlines alone.
class Outlined {
public:
    virtual ~Outlined() = default;
    virtual std::optional<Outline> outline(uint32_t part) const = 0;
};

/// A mesh whose hits follow from its data alone, so that they can be worked out many at a time.
class PlainMesh : public TriangleMesh, public Outlined {
public:
    using TriangleMesh::TriangleMesh;

    void describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const final {
        TriangleMesh::describe(ray, hit, detail, surface);
    }

    std::optional<Outline> outline(uint32_t part) const override {
        const auto [a, b, c] = corners(part);
        const Vec3 centre = (a + b + c) * (1.f / 3);
        return Outline{Outline::Kind::triangle, a, b - a, c - a,
                       std::max({length_squared(a - centre), length_squared(b - centre), length_squared(c - centre)})};
    }
};

}  // namespace nacre
