#include "core/medium/medium.h"

#include "core/medium/free_flight.h"
#include "core/medium/henyey_greenstein.h"
#include "core/scene/builder.h"

namespace nacre {
namespace {

const media::PhaseFunction& isotropic() {
    static const media::HenyeyGreenstein phase(0);
    return phase;
}

}  // namespace

void Medium::Settings::declare(Parameters& parameters) {
    parameters.add(sigma_t, "sigma_t", "the extinction for each unit of length", at_least(0));
    parameters.add(albedo, "albedo", "the share of the extinction that scatters", unit_range);
    parameters.add(scale, "scale", "multiplies the extinction", at_least(0));
    parameters.add(emission, "emission", "the radiance with which its absorbing part glows", at_least(0)).emission();
    parameters.nested(phase, media::PhaseFunction::kind, "isotropic if left out", {0, 1});
    parameters.nested(volumes, "volume", "each is named after the parameter that it sets", {0, 4});
    parameters.ignore("sample_emitters");
    parameters.ignore("has_spectral_extinction");
}

// The product of the two coefficients must fit in a float.
Medium::Medium(const Settings& settings, const media::PhaseFunction* phase)
    : sigma_t_(min(settings.sigma_t * settings.scale, 1e18f)),
      sigma_s_(sigma_t_ * settings.albedo),
      emission_(settings.emission),
      phase_(phase != nullptr ? phase : &isotropic()) {}

const media::PhaseFunction* Medium::phase_of(const Settings& settings, Builder& builder) {
    return settings.phase.empty() ? nullptr : &builder.build<media::PhaseFunction>(*settings.phase[0]);
}

Spectrum Medium::transmittance(float distance) const { return media::FreeFlight<float>::decay(sigma_t_, distance); }

Medium::Flight Medium::fly(const Ray& ray, Spectrum throughput, Vec2 u, Rng& /*rng*/) const {
    const Spectrum emitted =
        emits() ? emission_ * (sigma_t_ - sigma_s_) / max(sigma_t_, 1e-30f) * (1 - transmittance(ray.reach)) : 0;
    const media::FreeFlight<float> flight(sigma_t_, sigma_s_, throughput);
    const float distance = std::min(flight.sample(u.y, u.x), ray.reach);
    return {distance, distance < ray.reach, flight.weight(distance, distance < ray.reach), emitted};
}

}  // namespace nacre
