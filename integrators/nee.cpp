// Path tracing with next-event estimation: every vertex aims at a light.
#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace nacre {
namespace {

class Nee final : public PathTracer {
public:
    using PathTracer::PathTracer;

    bool step(PathVertex& vertex) const override {
        // The last vertex has counted this light already, unless it was the camera, a mirror or glass.
        if (!vertex.follows_light_sampling()) {
            vertex.for_each_emitter([&](const EmitterHit& emitter) { vertex.add(emitter.radiance); });
        }
        if (!vertex.find_bsdf()) return false;
        vertex.for_each_light_sample([&](const LightConnection& light) { vertex.add_if_visible(light, 1); });
        return vertex.scatter() && vertex.survive_roulette();
    }
};

const Registration<Nee> registration("nee", "path tracing by sampling the lights");

}  // namespace
}  // namespace nacre
