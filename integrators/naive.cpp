// Kajiya's rendering equation by a plain random walk: light counts only where a path happens to hit it.
#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace nacre {
namespace {

PathTracer::Settings without_light_samples(PathTracer::Settings settings) {
    settings.light_samples = 0;
    return settings;
}

class Naive final : public PathTracer {
public:
    explicit Naive(const Settings& naive) : PathTracer(without_light_samples(naive)) {}

    bool step(PathVertex& vertex) const override {
        vertex.for_each_emitter([&](const EmitterHit& emitter) { vertex.add(emitter.radiance); });
        return vertex.find_bsdf() && vertex.scatter() && vertex.survive_roulette();
    }

    std::string warning(const Scene& scene) const override {
        const LightSet& lights = scene.lights();
        size_t unreachable = 0;
        for (size_t source = 0; source < lights.source_count(); ++source)
            unreachable += lights.parts(source).front()->is_delta() ? 1 : 0;
        if (unreachable == 0) return PathTracer::warning(scene);
        return "naive can never hit a point, spot, directional or hidden light, and so leaves out " +
               std::to_string(unreachable) + " of this scene's " + std::to_string(lights.source_count()) +
               " lights; nee and mis count them";
    }
};

const Registration<Naive> registration("naive", "path tracing by BSDF sampling alone");

}  // namespace
}  // namespace nacre
