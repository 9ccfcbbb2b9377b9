#include "integrators/scene.h"

#include <set>

#include "bsdf/btdf/null_btdf.h"
#include "core/texture/texture.h"

namespace nacre {

Scene::Interaction Scene::interact(const Surface& surface, const Vec3& direction, const Interior& interior,
                                   Arena& arena, Rng* rng) const {
    const Material& own = material(surface);
    const Bsdf& bsdf = own.at(surface, arena);
    std::optional context = nesting_->open_context();
    if (nesting_->is_used()) context = nesting_->meet(interior, surface, direction, bsdf);
    if (!context) return {&arena.make<NullBtdf>(), Frame::around(-direction), {}, true};
    context->rng = rng;
    return {&bsdf, own.frame(surface), *context, false};
}

Hit Scene::trace(const Ray& ray, const Interior& interior, Spectrum& throughput, Surface& surface) const {
    const Hit hit = geometry_->intersect(ray);
    throughput *= interior.transmittance(hit.distance);
    if (hit.found()) geometry_->describe(ray, hit, surface);
    return hit;
}

Spectrum Scene::background(const Ray& ray) const {
    Surface point;
    point.uv = camera_->film_position(at_rest(ray, camera_motion_));
    return max(camera_->background()->colour(point), 0);
}

bool Scene::has_mirrors() const {
    return std::ranges::any_of(
        bindings_, [](const Binding& binding) { return has(binding.material->typical().lobes(), Lobe::delta); });
}

std::string Scene::lighting_warning() const {
    if (has_uneven_blockers_)
        return "a shape's casts_shadows and visible_to_bounces differ, so its shadow depends on the integrator";
    return lights_.source_count() == 0 ? "nothing in the scene gives light" : "";
}

size_t Scene::material_count() const {
    std::set<const Material*> used;
    for (const Binding& binding : bindings_) used.insert(binding.material);
    return used.size();
}

}  // namespace nacre
