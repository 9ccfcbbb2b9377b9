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
    throughput *= interior.transmittance(hit.distance, surface.wavelengths);
    if (hit.found()) geometry_->describe(ray, hit, surface);
    return hit;
}

Ray Scene::in_medium_space(Ray ray, const Interior& interior) const {
    if (interior.instance() == Hit::none) return ray;
    const Accelerator::Contents& contents = geometry_->contents();
    const Affine<float> to_local =
        contents.placements[interior.instance() - contents.world_items].to_local_at(ray.time);
    ray.origin = to_local.point(ray.origin);
    ray.direction = to_local.vector(ray.direction);
    return ray;
}

Spectrum Scene::transmittance(const Ray& ray, const Interior& interior, Rng& rng,
                              const spectral::Wavelengths& wavelengths) const {
    if (interior.medium() == nullptr) return interior.transmittance(ray.reach);
    if (wavelengths.is_spectral)
        return interior.medium()->spectral_transmittance(in_medium_space(ray, interior), rng, wavelengths);
    return interior.medium()->transmittance_along(in_medium_space(ray, interior), rng);
}

Medium::Flight Scene::fly(const Ray& ray, const Interior& interior, Spectrum throughput, Vec2 u, Rng& rng,
                          const spectral::Wavelengths& wavelengths) const {
    if (interior.medium() == nullptr) return {ray.reach, false, interior.transmittance(ray.reach), 0};
    if (wavelengths.is_spectral)
        return interior.medium()->spectral_flight(in_medium_space(ray, interior), throughput, u, rng, wavelengths);
    return interior.medium()->fly(in_medium_space(ray, interior), throughput, u, rng);
}

const Scene::UsedMedium* Scene::medium_beyond_beers_law() const {
    const auto found =
        std::ranges::find_if(media_, [](const UsedMedium& used) { return !used.medium->follows_beers_law(); });
    return found == media_.end() ? nullptr : &*found;
}

const media::Subsurface* Scene::textured_subsurface(uint32_t shape) const {
    const auto found = textured_subsurfaces_.find(shape);
    return found == textured_subsurfaces_.end() ? nullptr : found->second;
}

Spectrum Scene::background(const Ray& ray, const spectral::Wavelengths& wavelengths) const {
    Surface point;
    point.uv = camera_->film_position(at_rest(ray, camera_motion_));
    point.wavelengths = wavelengths;
    return max(camera_->background()->spectral_colour(point, spectral::SpectrumType::illuminant), 0);
}

bool Scene::shows_sky() const {
    return shows_background() || std::ranges::any_of(environments_, [](const PlacedEnvironment& sky) {
               return sky.visibility.includes(RayKind::camera);
           });
}

bool Scene::has_mirrors() const {
    return std::ranges::any_of(
        bindings_, [](const Binding& binding) { return has(binding.material->typical().lobes(), Lobe::delta); });
}

std::string Scene::lighting_warning() const {
    if (has_uneven_blockers_)
        return "a shape's casts_shadows and visible_to_bounces differ, so its shadow depends on the integrator";
    const bool glows = std::ranges::any_of(media_, [](const UsedMedium& used) { return used.medium->emits(); });
    return lights_.source_count() == 0 && !glows ? "nothing in the scene gives light" : "";
}

size_t Scene::material_count() const {
    std::set<const Material*> used;
    for (const Binding& binding : bindings_) used.insert(binding.material);
    return used.size();
}

}  // namespace nacre
