#pragma once

#include "integrators/integrator.h"
#include "integrators/roulette.h"

namespace nacre {

class PathVertex;

/// What the path tracers' common parameters come to.
struct PathRules {
    /// Light counts if its path has at least this many segments, and at most that many.
    uint32_t fewest_segments;
    uint32_t most_segments;
    uint32_t light_samples;
    bool uniform_sampling;
    bool transparent_shadows;
    Roulette roulette;
};

/// An integrator that follows one path for each camera ray. A subclass writes the step at one vertex, and a Wave
/// runs it over many paths a bounce at a time.
class PathTracer : public Integrator {
public:
    enum class Sampling { importance, uniform };
    enum class Lighting { global, direct, indirect };

    struct Settings : Integrator::Settings {
        Sampling sampling = Sampling::importance;
        Lighting lighting = Lighting::global;
        std::string_view roulette = "adaptive";
        int light_samples = 1;

        void declare(Parameters& parameters);
        /// Throws an InputError if a path might never end.
        PathRules rules() const;
    };

    explicit PathTracer(const Settings& settings);

    /// Gathers the light at a vertex, and returns whether the path goes on.
    virtual bool step(PathVertex& vertex) const = 0;

    const PathRules& rules() const { return rules_; }
    Facts facts() const override { return {.takes_wavelengths = true, .keeps_light_layers = true}; }
    std::unique_ptr<Worker> make_worker(const Scene& scene) const override;
    std::string warning(const Scene& scene) const override { return scene.lighting_warning(); }

private:
    PathRules rules_;
};

}  // namespace nacre
