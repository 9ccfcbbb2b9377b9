#include "integrators/ray_integrator.h"

namespace nacre {
namespace {

class RayWorker final : public Integrator::Worker {
public:
    RayWorker(const RayIntegrator& integrator, const Scene& scene)
        : integrator_(integrator), scene_(scene), shadows_(scene, integrator.settings().transparent_shadows) {}

    void trace(CameraBatch& batch) override {
        for (uint32_t slot = 0; slot < batch.rays.size(); ++slot) {
            arena_.reset();
            RayContext context(scene_, batch, slot, arena_, shadows_);
            batch.radiance[slot] = integrator_.radiance(batch.rays[slot], context);
        }
    }

private:
    const RayIntegrator& integrator_;
    const Scene& scene_;
    ShadowTracer shadows_;
    Arena arena_;
};

}  // namespace

Arrival RayContext::trace(const Ray& ray, const Interior& interior, Spectrum throughput,
                          const spectral::Wavelengths& wavelengths) {
    Arrival arrival{ray, interior};
    Surface& surface = arrival.surface;
    surface.wavelengths = wavelengths;
    const auto gather = [&](const EmitterHit& emitter) { arrival.emitted += arrival.transmittance * emitter.radiance; };
    while (true) {
        ++batch_.rays_traced;
        const Hit hit = scene_.trace(arrival.ray, arrival.interior, arrival.transmittance, surface);
        if (batch_.log != nullptr) {
            batch_.log->push_back({slot_, arrival.ray, hit.distance, hit.found() ? surface.shape_index : Hit::none,
                                   throughput * arrival.transmittance});
        }
        if (!hit.found()) {
            scene_.visit_environments(ray, gather, wavelengths);
            return arrival;
        }
        scene_.visit_emitter(surface, ray.direction, gather);

        if (scene_.disperses(surface.shape_index)) arrival.transmittance *= surface.wavelengths.terminate_secondary();
        const auto [bsdf, frame, context, is_false_hit] =
            scene_.interact(surface, ray.direction, arrival.interior, arena_, &rng_);
        if (!is_false_hit) {
            arrival.bsdf.emplace(*bsdf, frame, -ray.direction, context);
            return arrival;
        }
        log({ray.direction, 1, 1, Lobe::pass_through});
        arrival.interior = interior_towards(arrival, ray.direction);
        arrival.ray = surface.ray_towards(ray.direction, ray.time, ray.kind);
    }
}

bool RayContext::occluded(const Ray& ray) {
    ++batch_.rays_traced;
    return scene_.geometry().occluded(ray);
}

Spectrum RayContext::visibility(const Arrival& from, const LightSample& light) {
    const Ray ray = light.shadow_ray(from.surface, from.ray.time);
    if (!shadows_.is_needed()) return occluded(ray) ? 0.f : 1.f;
    return shadows_.transmittance(ray, light, interior_towards(from, ray.direction), rng_, arena_, batch_.rays_traced,
                                  from.surface.wavelengths);
}

void RayContext::log(const BsdfSample& followed) const {
    if (batch_.log == nullptr) return;
    LoggedVertex& vertex = batch_.log->back();
    vertex.lobe = vertex.lobe | followed.lobe;
    vertex.pdf = followed.pdf;
}

std::unique_ptr<Integrator::Worker> RayIntegrator::make_worker(const Scene& scene) const {
    return std::make_unique<RayWorker>(*this, scene);
}

}  // namespace nacre
