#include "integrators/ray_integrator.h"

#include "integrators/transmittance.h"

namespace nacre {
namespace {

class RayWorker final : public Integrator::Worker {
public:
    RayWorker(const RayIntegrator& integrator, const Scene& scene) : integrator_(integrator), scene_(scene) {}

    void trace(CameraBatch& batch) override {
        for (size_t i = 0; i < batch.rays.size(); ++i) {
            arena_.reset();
            RayContext context(scene_, batch, batch.ids[i], arena_, integrator_.settings());
            batch.radiance[i] = integrator_.radiance(batch.rays[i], context);
        }
    }

private:
    const RayIntegrator& integrator_;
    const Scene& scene_;
    Arena arena_;
};

}  // namespace

std::optional<Surface> RayContext::intersect(const Ray& ray) {
    ++batch_.rays_traced;
    const Hit hit = scene_.geometry().intersect(ray);
    if (!hit.found()) return std::nullopt;
    Surface surface;
    scene_.geometry().describe(ray, hit, surface);
    return surface;
}

bool RayContext::occluded(const Ray& ray) {
    ++batch_.rays_traced;
    return scene_.geometry().occluded(ray);
}

Spectrum RayContext::visibility(const Surface& surface, const LightSample& light, float time) {
    const Ray ray = light.shadow_ray(surface, time);
    if (settings_.transparent_shadows && scene_.has_see_through_surfaces()) {
        return transmittance(scene_, ray, light, rng_, arena_, batch_.rays_traced);
    }
    return occluded(ray) ? 0.f : 1.f;
}

std::unique_ptr<Integrator::Worker> RayIntegrator::make_worker(const Scene& scene) const {
    return std::make_unique<RayWorker>(*this, scene);
}

}  // namespace nacre
