// Path tracing with multiple importance sampling (Veach and Guibas 1995): the BSDF and the lights are both sampled, and
// each counts most where its density is the higher.
#include "core/sampling/power_heuristic.h"
#include "core/scene/registration.h"
#include "integrators/wavefront/weighted_tracer.h"

namespace nacre {
namespace {

enum class Heuristic { power, balance };

class Mis final : public wavefront::WeightedTracer {
public:
    struct Settings : PathTracer::Settings {
        Heuristic heuristic = Heuristic::power;

        void declare(Parameters& parameters) {
            parameters.choice(heuristic, "heuristic", "how the two strategies are weighed", {"power", "balance"});
            PathTracer::Settings::declare(parameters);
        }
    };

    explicit Mis(const Settings& mis) : WeightedTracer(mis), heuristic_(mis.heuristic) {}

    Floats light_sample_weight(Floats light_pdf, Floats bsdf_pdf) const override { return weight(light_pdf, bsdf_pdf); }
    Floats bsdf_sample_weight(Floats bsdf_pdf, Floats light_pdf) const override { return weight(bsdf_pdf, light_pdf); }

private:
    Floats weight(Floats own_pdf, Floats rival_pdf) const {
        return heuristic_ == Heuristic::power ? generic::power_heuristic(own_pdf, rival_pdf)
                                              : 1 / (1 + rival_pdf / own_pdf);
    }

    Heuristic heuristic_;
};

const Registration<Mis> registration("mis", "path tracing with multiple importance sampling; the default");

}  // namespace
}  // namespace nacre
