#pragma once

#include "core/math/vector.h"

namespace nacre {

enum class RayKind : uint8_t {
    camera = 1,
    shadow = 2,
    bounce = 4,
    /// It runs towards the camera, and sees what a camera ray would.
    to_camera = 9
};

/// The kinds of ray that see a shape or a light.
struct Visibility {
    uint8_t kinds = 7;

    bool includes(RayKind kind) const { return (kinds & static_cast<uint8_t>(kind)) != 0; }
    bool is_complete() const { return kinds == Visibility{}.kinds; }
    /// This, less `kind` unless it is `seen`.
    Visibility keeping(RayKind kind, bool seen) const {
        return {static_cast<uint8_t>(seen ? kinds : kinds & ~static_cast<uint8_t>(kind))};
    }
};

struct Ray {
    Vec3 origin;
    /// A unit vector.
    Vec3 direction;
    float reach = infinity;
    /// From 0 as the shutter opens to 1 as it closes.
    float time = 0;
    RayKind kind = RayKind::bounce;

    Vec3 at(float distance) const { return origin + direction * distance; }
};

/// What tracing a ray finds, before any shading data is looked up.
struct Hit {
    static constexpr uint32_t none = ~0u;

    float distance = infinity;
    /// On a triangle, these are the weights of its second and third corners.
    Vec2 barycentric;
    uint32_t primitive = 0;
    /// Counts within the instanced group, if there is one.
    uint32_t shape = none;
    uint32_t instance = none;

    bool found() const { return shape != none; }
};

}  // namespace nacre
