// An outside PathTracer, with the balance heuristic.

#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace {

using namespace nacre;

class Balanced final : public PathTracer {
public:
    using PathTracer::PathTracer;

    bool step(PathVertex& vertex) const override {
        vertex.for_each_emitter([&](const EmitterHit& emitter) {
            const float rival = vertex.follows_light_sampling() ? vertex.light_pdf(emitter) / vertex.bsdf_pdf() : 0;
            vertex.add(emitter.radiance / (1 + rival));
        });
        if (!vertex.find_bsdf()) return false;
        vertex.for_each_light_sample([&](const LightConnection& light) {
            vertex.add_if_visible(light, 1 / (1 + light.bsdf_pdf / light.light_pdf));
        });
        return vertex.scatter() && vertex.survive_roulette();
    }
};

const Registration<Balanced> registration("balanced", "path tracing with the balance heuristic");

}  // namespace
