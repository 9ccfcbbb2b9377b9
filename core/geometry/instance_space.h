#pragma once

#include "core/math/transform.h"

namespace nacre::generic {

/// Carries a ray into the space of an instanced group, and its hit back out, for one ray or a pack.
template <class Real>
struct InstanceSpace {
    using Vec = Vector3<Real>;

    const Affine<Real>& to_world;
    const Affine<Real>& to_local;
    Vec origin;
    Vec direction;
    /// This bounds errors in the group's space: those of carrying the hit out, and those of Embree carrying the next
    /// ray's origin back in, with an inverse that it rounds itself.
    Vec error;

    /// `motion_size` is the magnitude of a motion's ends, which Embree rounds too, and which may be far larger than
    /// what it interpolates from them.
    template <class Segment>
    InstanceSpace(const Affine<Real>& placement, const Affine<Real>& inverse, const Segment& ray, Real distance,
                  const Vec& motion_size)
        : to_world(placement),
          to_local(inverse),
          origin(to_local.vector(ray.origin - to_world.origin)),
          direction(to_local.vector(ray.direction)) {
        const Vec world_size = to_world.magnitude(abs(origin + direction * distance)) + abs(to_world.origin);
        error = to_local.magnitude(world_size + motion_size) * (10 * unit_roundoff);
    }

    Real slack() const { return 2 * max_component(error); }

    template <class Point>
    void carry_out(Point& surface) const {
        const Vec normal = to_local.transposed(surface.normal);
        const Real shrink = 1 / length(normal);
        surface.clearance = (surface.clearance + dot(abs(surface.normal), error)) * shrink;
        surface.position = to_world.point(surface.position);
        surface.normal = normal * shrink;
        surface.shading_normal = normalize(to_local.transposed(surface.shading_normal));
    }
};

}  // namespace nacre::generic
