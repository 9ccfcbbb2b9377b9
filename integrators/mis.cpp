// Path tracing with multiple importance sampling (Veach and Guibas 1995): the BSDF and the lights are both sampled, and
// each counts most where its density is the higher.
#include "core/sampling/power_heuristic.h"
#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace nacre {
namespace {

enum class Heuristic { power, balance };

class Mis final : public PathTracer {
public:
    struct Settings : PathTracer::Settings {
        Heuristic heuristic = Heuristic::power;

        void declare(Parameters& parameters) {
            parameters.choice(heuristic, "heuristic", "how the two strategies are weighed", {"power", "balance"});
            PathTracer::Settings::declare(parameters);
        }
    };

    explicit Mis(const Settings& mis) : PathTracer(mis), heuristic_(mis.heuristic) {}

    bool step(PathVertex& vertex) const override {
        vertex.for_each_emitter([&](const EmitterHit& emitter) {
            const bool has_rival = vertex.follows_light_sampling();
            vertex.add(emitter.radiance * (has_rival ? weight(vertex.bsdf_pdf(), vertex.light_pdf(emitter)) : 1));
        });
        if (!vertex.find_bsdf()) return false;
        vertex.for_each_light_sample([&](const LightConnection& light) {
            vertex.add_if_visible(light, weight(light.light_pdf, light.bsdf_pdf));
        });
        return vertex.scatter() && vertex.survive_roulette();
    }

private:
    float weight(float own_pdf, float rival_pdf) const {
        return heuristic_ == Heuristic::power ? power_heuristic(own_pdf, rival_pdf) : 1 / (1 + rival_pdf / own_pdf);
    }

    Heuristic heuristic_;
};

const Registration<Mis> registration("mis", "path tracing with multiple importance sampling; the default");

}  // namespace
}  // namespace nacre
