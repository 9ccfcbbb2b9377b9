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
    parameters.add(sigma_t, "sigma_t", "the extinction for each unit of length", at_least(0))
        .keep_curve(curves.sigma_t);
    parameters.add(albedo, "albedo", "the share of the extinction that scatters", unit_range).keep_curve(curves.albedo);
    parameters.add(scale, "scale", "multiplies the extinction", at_least(0));
    parameters.add(emission, "emission", "the radiance with which its absorbing part glows", at_least(0))
        .emission()
        .keep_curve(curves.emission);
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
      albedo_(settings.albedo),
      density_scale_(settings.scale),
      curves_(settings.curves),
      phase_(phase != nullptr ? phase : &isotropic()) {}

const media::PhaseFunction* Medium::phase_of(const Settings& settings, Builder& builder) {
    return settings.phase.empty() ? nullptr : &builder.build<media::PhaseFunction>(*settings.phase[0]);
}

Medium::Coefficients Medium::spectral_coefficients(const spectral::Wavelengths& wavelengths) const {
    using enum spectral::SpectrumType;
    const Spectrum extinction = curves_.sigma_t != nullptr ? min(wavelengths(*curves_.sigma_t) * density_scale_, 1e18f)
                                                           : lift(sigma_t_, unbounded, wavelengths);
    return {extinction, extinction * lift(albedo_, curves_.albedo, albedo, wavelengths),
            emits() ? lift(emission_, curves_.emission, illuminant, wavelengths) : 0};
}

Spectrum Medium::transmittance(float distance, const spectral::Wavelengths& wavelengths) const {
    return media::FreeFlight<float>::decay(coefficients(wavelengths).sigma_t, distance);
}

Medium::Flight Medium::fly(const Ray& ray, Spectrum throughput, Vec2 u, Rng& rng) const {
    return Medium::spectral_flight(ray, throughput, u, rng, {});
}

Medium::Flight Medium::spectral_flight(const Ray& ray, Spectrum throughput, Vec2 u, Rng& /*rng*/,
                                       const spectral::Wavelengths& wavelengths) const {
    const auto [extinction, scattering, emission] = coefficients(wavelengths);
    const media::FreeFlight<float> flight(extinction, scattering, throughput);
    const Spectrum emitted = emits() ? emission * (extinction - scattering) / max(extinction, 1e-30f) *
                                           (1 - media::FreeFlight<float>::decay(extinction, ray.reach))
                                     : 0;
    const float distance = std::min(flight.sample(u.y, u.x), ray.reach);
    return {distance, distance < ray.reach, flight.weight(distance, distance < ray.reach), emitted};
}

}  // namespace nacre
