#include "integrators/path/path_tracer.h"

#include "integrators/path/wave.h"

namespace nacre {
namespace {

/// A lower weight than this is thinned out. Efficiency is flat from 0.2 to 0.4 over rooms and objects, and falls
/// beyond.
constexpr float roulette_threshold = 0.3f;

}  // namespace

PathRules PathTracer::Settings::rules() const {
    // Direct light is that which is seen as it is emitted, or after one bounce.
    constexpr uint32_t direct_segments = 2;
    const PathRules result{
        .fewest_segments = lighting == Lighting::indirect ? direct_segments + 1 : 1,
        .most_segments = std::min(most_segments(), lighting == Lighting::direct ? direct_segments : ~0u),
        .light_samples = static_cast<uint32_t>(light_samples),
        .uniform_sampling = sampling == Sampling::uniform,
        .transparent_shadows = transparent_shadows,
        .roulette = Roulette::parse(roulette, roulette_threshold)};
    if (result.roulette.is_off() && result.most_segments == ~0u)
        throw InputError("without roulette a path might never end: give a depth limit too, as in --max-depth 8");
    return result;
}

void PathTracer::Settings::declare(Parameters& parameters) {
    parameters.choice(sampling, "sampling", "how directions are drawn from a BSDF", {"importance", "uniform"});
    parameters.choice(lighting, "lighting", "direct is up to one bounce, and indirect the rest",
                      {"global", "direct", "indirect"});
    parameters.add(roulette, "roulette", "adaptive, off (with a max_depth), or a fixed chance of survival");
    parameters.add(light_samples, "light_samples", "at each vertex, where lights are sampled", {1, 1024});
    Integrator::Settings::declare(parameters);
}

PathTracer::PathTracer(const Settings& settings) : Integrator(settings), rules_(settings.rules()) {}

std::unique_ptr<Integrator::Worker> PathTracer::make_worker(const Scene& scene) const {
    return std::make_unique<Wave>(*this, scene);
}

}  // namespace nacre
