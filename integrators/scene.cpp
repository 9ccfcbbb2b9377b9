#include "integrators/scene.h"

#include <set>

#include "core/texture/texture.h"

namespace nacre {

Spectrum Scene::background(const Ray& ray) const {
    Surface point;
    point.uv = camera_->film_position(at_rest(ray, camera_motion_));
    return max(camera_->background()->colour(point), 0);
}

size_t Scene::material_count() const {
    std::set<const Material*> used;
    for (const Binding& binding : bindings_) used.insert(binding.material);
    return used.size();
}

}  // namespace nacre
