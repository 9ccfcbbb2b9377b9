#pragma once

#include "core/colour/wavelengths.h"
#include "core/geometry/ray.h"

namespace nacre {

class Shape;

/// Which of a Surface's optional fields to work out.
struct Detail {
    bool uv = false;
    bool tangents = false;
    /// How far a later step may move the point, as an instance's transform does. It is kept that far from edges.
    float slack = 0;

    friend Detail operator|(Detail a, Detail b) { return {a.uv || b.uv, a.tangents || b.tangents}; }
};

/// A computed point, with what is needed to start or end a ray there without hitting its own surface.
struct Anchor {
    Vec3 position;
    /// The geometric normal; zero for a point in free space.
    Vec3 normal;
    /// A step of this length along the normal clears the rounding errors in the position and in the next ray's test.
    float clearance = 0;
};

namespace generic {

template <class Point, class Real>
Vector3<Real> offset_ray_origin(const Point& from, const Vector3<Real>& direction) {
    return scaled_add(from.normal, copysign(from.clearance, dot(from.normal, direction)), from.position);
}

/// Turns a ray from its origin towards the target, and ends it just short of the target's surface. The ray comes with
/// the direction that light takes, which decides the side of that surface: between two points of one wall, the step
/// away from the first would otherwise bring the ray to the wrong side of the second.
template <class Segment, class Point, class Real>
void aim_short_of(Segment& ray, const Point& target, const Vector3<Real>& fallback_direction) {
    const Vector3<Real> span = target.position - ray.origin;
    // The rounding of the direction, and of the test at the far end, grows with the distance.
    const Vector3<Real> size = abs(span);
    const Real margin = target.clearance + 8 * unit_roundoff * (size.x + size.y + size.z);
    const Vector3<Real> shortened =
        scaled_add(target.normal, -copysign(margin, dot(target.normal, ray.direction)), span);
    const Real distance = length(shortened);
    ray.direction = select(distance > 0, shortened / distance, fallback_direction);
    ray.reach = distance * (1 - 8 * unit_roundoff);
}

}  // namespace generic

/// A point of a shape, in world space.
struct Surface : Anchor {
    /// Decides which side is the front.
    Vec3 shading_normal;
    Vec2 uv;
    Vec3 dp_du;
    Vec3 dp_dv;

    const Shape* shape = nullptr;
    /// The shape's number in the scene.
    uint32_t shape_index = 0;
    uint32_t primitive = 0;
    Vec2 barycentric;
    /// A hit also says where it lies before an instance or a motion has moved it, and how long its ray was.
    Vec3 local_position;
    float distance = 0;

    /// From the flat triangle to the curved surface that its normals imply, where the mesh asks for that repair.
    Vec3 lift;
    bool is_lifted = false;

    /// This numbers the instance that the point lies on. It is Hit::none outside any.
    uint32_t instance = Hit::none;
    /// These are the ones of the path that has come here. Whoever follows the path sets them.
    spectral::Wavelengths wavelengths;

    Vec3 origin_towards(const Vec3& direction) const {
        if (is_lifted && dot(direction, shading_normal) * dot(lift, shading_normal) > 0) {
            return position + lift + facing(normal, lift) * clearance;
        }
        return generic::offset_ray_origin(*this, direction);
    }

    Ray ray_towards(const Vec3& direction, float time, RayKind kind = RayKind::bounce) const {
        return {origin_towards(direction), direction, infinity, time, kind};
    }

    /// A shadow ray that stops just short of the target's surface.
    Ray ray_to(const Anchor& target, float time) const {
        Ray ray = ray_towards(target.position - position, time, RayKind::shadow);
        generic::aim_short_of(ray, target, normal);
        return ray;
    }
};

namespace spectral {

/// Makes each wavelength the hero in turn, and takes its channel of what `function` gives for the surface. That is how
/// to read a dispersive material where no path can drop the others.
template <class Function>
Spectrum for_each_hero(Surface surface, Function function) {
    if (!surface.wavelengths.is_spectral || surface.wavelengths.is_secondary_terminated) return function(surface);
    surface.wavelengths.is_secondary_terminated = true;
    return Spectrum::generate([&](int channel) {
        surface.wavelengths.hero = static_cast<uint8_t>(channel);
        return function(surface)[channel];
    });
}

}  // namespace spectral

}  // namespace nacre
