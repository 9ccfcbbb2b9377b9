#include "core/geometry/placement.h"

namespace nacre {

Placement::Placement(uint32_t group, const Transform& to_world, const Motion* motion)
    : group_(group), to_world_(to_world), to_local_(Transform(to_world_).inverse()) {
    if (motion != nullptr) motion_ = motion->after(to_world_);
}

void Placement::describe(const Shape& shape, const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const {
    const Affine<float> to_world = motion_ ? motion_->at(ray.time) : to_world_;
    const Affine<float> to_local = motion_ ? to_world.inverse() : to_local_;
    Ray local = ray;
    local.origin = to_local.vector(ray.origin - to_world.origin);
    local.direction = to_local.vector(ray.direction);

    // Errors are bounded in the group's space: those of carrying this point out, and those of Embree carrying the next
    // ray's origin back in, with an inverse that it rounds itself. It also rounds the interpolation of a motion, whose
    // ends may be far larger than the result.
    Vec3 world_size = to_world.magnitude(abs(local.at(hit.distance))) + abs(to_world.origin);
    if (motion_) world_size += abs(steps().front().origin) + abs(steps().back().origin);
    const Vec3 error = 10 * unit_roundoff * to_local.magnitude(world_size);
    detail.slack = 2 * max_component(error);
    shape.describe(local, hit, detail, surface);

    const float round_trip = dot(abs(surface.normal), error);
    const Vec3 normal = to_local.transposed(surface.normal);
    const float shrink = 1 / length(normal);
    surface.clearance = (surface.clearance + round_trip) * shrink;
    surface.local_position = surface.position;
    surface.position = to_world.point(surface.position);
    surface.normal = normal * shrink;
    surface.shading_normal = normalize(to_local.transposed(surface.shading_normal));
    surface.lift = to_world.vector(surface.lift);
    if (detail.tangents) {
        surface.dp_du = to_world.vector(surface.dp_du);
        surface.dp_dv = to_world.vector(surface.dp_dv);
    }
}

}  // namespace nacre
