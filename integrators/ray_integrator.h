#pragma once

#include "integrators/integrator.h"
#include "integrators/transmittance.h"

namespace nacre {

/// What a ray finds: the first surface that is no false hit, or none.
struct Arrival {
    /// The last stretch of the ray.
    Ray ray;
    Interior interior;
    /// The share of the surface's light that the media on the way let through.
    Spectrum transmittance = 1;
    /// The light of emitters and of the environment that reaches the ray's start.
    Spectrum emitted;
    /// Empty where the ray left the scene. It lives until the camera ray is answered.
    std::optional<Scattering> bsdf;
    Surface surface;
};

/// What an integrator works with while it answers one camera ray.
class RayContext {
public:
    RayContext(const Scene& scene, CameraBatch& batch, uint32_t slot, Arena& arena, const ShadowTracer& shadows)
        : scene_(scene), batch_(batch), slot_(slot), arena_(arena), shadows_(shadows), rng_(batch.ids[slot].rng(0)) {}

    const Scene& scene() const { return scene_; }

    /// The sampler's next four numbers.
    Sample4 draw() { return batch_.sampler.draw_one(batch_.ids[slot_], next_set_++); }
    Rng& rng() { return rng_; }

    /// Gives those of the camera ray.
    spectral::Wavelengths wavelengths() const { return batch_.wavelengths_of(slot_); }

    /// Gives the interior of the camera ray.
    Interior first_interior() const { return scene_.nesting().at_camera(batch_.rays[slot_]); }
    /// Gives the interior of a ray that leaves the arrival's surface.
    Interior interior_towards(const Arrival& from, const Vec3& direction) const {
        return scene_.nesting().beyond(from.interior, from.surface, from.ray.direction, direction);
    }

    /// `throughput` is only for `nacre probe` to show.
    Arrival trace(const Ray& ray, const Interior& interior, Spectrum throughput = 1) {
        return trace(ray, interior, throughput, wavelengths());
    }

    /// An integrator that takes wavelengths passes on those of the last arrival's surface.
    Arrival trace(const Ray& ray, const Interior& interior, Spectrum throughput,
                  const spectral::Wavelengths& wavelengths);
    bool occluded(const Ray& ray);

    /// The share of a light sample that reaches the surface.
    Spectrum visibility(const Arrival& from, const LightSample& light);

    /// Tells `nacre probe` of a lobe that is followed from the latest arrival.
    void log(const BsdfSample& followed) const;

private:
    const Scene& scene_;
    CameraBatch& batch_;
    uint32_t slot_;
    Arena& arena_;
    const ShadowTracer& shadows_;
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
