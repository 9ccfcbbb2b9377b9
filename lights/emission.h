#pragma once

#include "core/sampling/sampler.h"
#include "lights/light_set.h"

namespace nacre {

/// The start of a path from one of a scene's lights.
class Emission {
public:
    /// Chooses the light by its power. Empty where the ray carries nothing.
    static std::optional<Emission> sample(const LightSet& lights, const Bounds& world, const Sample4& place,
                                          Vec2 direction, float time, const spectral::Wavelengths& wavelengths = {});

    const Ray& ray() const { return ray_; }
    uint32_t source() const { return choice_.source; }
    /// An estimate of the flux of all the lights.
    Spectrum flux() const { return flux_; }
    bool is_distant() const { return !choice_.light->bounds(); }
    bool is_point() const { return !at_rest_.surface && !is_distant(); }
    bool can_be_hit() const { return !choice_.light->is_delta(); }

    /// With which choosing and sampling a light for `receiver`, which lies on the ray, gives this ray's start.
    float direct_pdf(const LightSet& lights, const Anchor& receiver) const;

    /// The `ray_density` of this ray, at that point of it.
    float density(const LightSet& lights, const Bounds& world, const Vec3& receiver) const;

private:
    Emission(const LightSet::Choice& choice, const EmittedRay& at_rest, const Bounds& world, float time);

    LightSet::Choice choice_;
    EmittedRay at_rest_;
    Ray ray_;
    Spectrum flux_;
};

/// Light::ray_density, for a light that may move and is one of several. `direction` leaves it.
float ray_density(const LightSet& lights, uint32_t source, uint32_t part, const Vec3& direction, float distance,
                  const Bounds& world, float time);

}  // namespace nacre
