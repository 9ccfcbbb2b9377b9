#include "core/geometry/placement.h"

#include "core/geometry/instance_space.h"

namespace nacre {

Placement::Placement(uint32_t group, const Transform& to_world, const Motion* motion)
    : group_(group), to_world_(to_world), to_local_(Transform(to_world_).inverse()) {
    if (motion != nullptr) motion_ = motion->after(to_world_);
}

void Placement::describe(const Shape& shape, const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const {
    const Affine<float> to_world = motion_ ? motion_->at(ray.time) : to_world_;
    const Affine<float> to_local = motion_ ? to_world.inverse() : to_local_;
    const Vec3 motion_size = motion_ ? abs(steps().front().origin) + abs(steps().back().origin) : Vec3{};
    const generic::InstanceSpace space(to_world, to_local, ray, hit.distance, motion_size);
    detail.slack = space.slack();
    shape.describe({space.origin, space.direction, ray.reach, ray.time, ray.kind}, hit, detail, surface);
    surface.local_position = surface.position;
    space.carry_out(surface);
    surface.lift = to_world.vector(surface.lift);
    if (detail.tangents) {
        surface.dp_du = to_world.vector(surface.dp_du);
        surface.dp_dv = to_world.vector(surface.dp_dv);
    }
}

}  // namespace nacre
