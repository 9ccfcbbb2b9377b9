// Path tracing with multiple importance sampling (Veach and Guibas 1995), one path at a time. It takes the samples that
// the built-in `mis` takes, so Nacre's tests hold that to this.
#include "core/sampling/power_heuristic.h"
#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace {

using namespace nacre;

class ScalarMis final : public PathTracer {
public:
    using PathTracer::PathTracer;

    bool step(PathVertex& vertex) const override {
        vertex.for_each_emitter([&](const EmitterHit& emitter) {
            const bool has_rival = vertex.follows_light_sampling();
            vertex.add(emitter.radiance *
                       (has_rival ? power_heuristic(vertex.bsdf_pdf(), vertex.light_pdf(emitter)) : 1));
        });
        if (!vertex.find_bsdf()) return false;
        vertex.for_each_light_sample([&](const LightConnection& light) {
            vertex.add_if_visible(light, power_heuristic(light.light_pdf, light.bsdf_pdf));
        });
        return vertex.scatter() && vertex.survive_roulette();
    }
};

const Registration<ScalarMis> registration("scalar_mis", "path tracing, one path at a time");

}  // namespace
