#include "core/geometry/instance.h"

#include "core/scene/registration.h"

namespace nacre {
namespace {

const Registration<ShapeGroup> shapegroup("shapegroup", "shapes that are drawn only through instances");
const Registration<Instance> instance("instance", "one placement of a shapegroup, sharing its memory");

}  // namespace

Instance::Instance(const Settings& settings)
    : group_(settings.group.front()), to_world_(settings.to_world), to_local_(Transform(to_world_).inverse()) {
    if (!is_invertible(settings.to_world)) throw InputError("its transform flattens it to nothing");
}

void Instance::describe(const Shape& shape, const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const {
    Ray local = ray;
    local.origin = to_local_.vector(ray.origin - to_world_.origin);
    local.direction = to_local_.vector(ray.direction);

    // Errors are bounded in the group's space: those of carrying this point out, and those of Embree carrying the next
    // ray's origin back in, with an inverse that it rounds itself.
    const Vec3 world_size = to_world_.magnitude(abs(local.at(hit.distance))) + abs(to_world_.origin);
    const Vec3 error = 10 * unit_roundoff * to_local_.magnitude(world_size);
    detail.slack = 2 * max_component(error);
    shape.describe(local, hit, detail, surface);
    const float round_trip = dot(abs(surface.normal), error);
    const Vec3 normal = to_local_.transposed(surface.normal);
    const float shrink = 1 / length(normal);
    surface.clearance = (surface.clearance + round_trip) * shrink;
    surface.position = to_world_.point(surface.position);
    surface.normal = normal * shrink;
    surface.shading_normal = normalize(to_local_.transposed(surface.shading_normal));
    surface.lift = to_world_.vector(surface.lift);
    if (detail.tangents) {
        surface.dp_du = to_world_.vector(surface.dp_du);
        surface.dp_dv = to_world_.vector(surface.dp_dv);
    }
}

}  // namespace nacre
