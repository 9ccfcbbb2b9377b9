#pragma once

#include "integrators/integrator.h"

namespace nacre {

/// What an integrator works with while it answers one camera ray.
class RayContext {
public:
    RayContext(const Scene& scene, CameraBatch& batch, SampleId id, Arena& arena, const Integrator::Settings& settings)
        : scene_(scene), batch_(batch), id_(id), arena_(arena), settings_(settings), rng_(id.rng(0)) {}

    const Scene& scene() const { return scene_; }

    /// The sampler's next four numbers.
    Sample4 draw() { return batch_.sampler.draw_one(id_, next_set_++); }
    Rng& rng() { return rng_; }

    std::optional<Surface> intersect(const Ray& ray);
    bool occluded(const Ray& ray);
    /// The share of a light sample that reaches the surface.
    Spectrum visibility(const Surface& surface, const LightSample& light, float time);

    /// The BSDF that `ray` found. It lives until the camera ray is answered.
    Scattering scattering(const Surface& surface, const Ray& ray) {
        return scene_.scattering(surface, -ray.direction, {.rng = &rng_}, arena_);
    }

private:
    const Scene& scene_;
    CameraBatch& batch_;
    SampleId id_;
    Arena& arena_;
    const Integrator::Settings& settings_;
    Rng rng_;
    uint32_t next_set_ = CameraBatch::first_free_set;
};

/// An integrator that answers one camera ray at a time.
class RayIntegrator : public Integrator {
public:
    using Integrator::Integrator;

    virtual Spectrum radiance(const Ray& ray, RayContext& context) const = 0;

    std::unique_ptr<Worker> make_worker(const Scene& scene) const final;
};

}  // namespace nacre
