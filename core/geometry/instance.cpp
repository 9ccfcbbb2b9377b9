#include "core/geometry/instance.h"

#include "core/scene/registration.h"

namespace nacre {
namespace {

const Registration<ShapeGroup> shapegroup("shapegroup", "shapes that are drawn only through instances");
const Registration<ShapeGroup> merge("merge", "shapes that are drawn where they stand");
const Registration<Instance> instance("instance", "one placement of a shapegroup, sharing its memory");

}  // namespace

Instance::Instance(const Settings& settings) : group_(settings.group.front()), to_world_(settings.to_world) {
    if (!is_invertible(settings.to_world)) throw InputError("its transform flattens it to nothing");
}

}  // namespace nacre
