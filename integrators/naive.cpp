// Kajiya's rendering equation by a plain random walk: light counts only where a path happens to hit it.
#include "core/scene/registration.h"
#include "integrators/wavefront/weighted_tracer.h"

namespace nacre {
namespace {

PathTracer::Settings without_light_samples(PathTracer::Settings settings) {
    settings.light_samples = 0;
    return settings;
}

class Naive final : public wavefront::WeightedTracer {
public:
    explicit Naive(const Settings& naive) : WeightedTracer(without_light_samples(naive)) {}

    Floats light_sample_weight(Floats /*light_pdf*/, Floats /*bsdf_pdf*/) const override { return 0; }
    Floats bsdf_sample_weight(Floats /*bsdf_pdf*/, Floats /*light_pdf*/) const override { return 1; }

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
