// Path tracing with multiple importance sampling (Veach and Guibas 1995): the BSDF and the lights are both sampled, and
// each counts most where its density is the higher.
#pragma once

#include "core/sampling/power_heuristic.h"
#include "integrators/wavefront/reuse_setting.h"
#include "integrators/wavefront/weighted_tracer.h"

namespace nacre::wavefront {

enum class Heuristic { power, balance };

class Mis final : public WeightedTracer {
public:
    struct Settings : PathTracer::Settings {
        Heuristic heuristic = Heuristic::power;
        int reuse = 1;

        void declare(Parameters& parameters) {
            parameters.choice(heuristic, "heuristic", "how the two strategies are weighed", {"power", "balance"});
            parameters.add(reuse, "reuse", "how many pixels share their paths: 1, 4 or 16", {1, 16});
            PathTracer::Settings::declare(parameters);
        }
    };

    explicit Mis(const Settings& mis)
        : WeightedTracer(mis, pixels_in_group_for(mis.reuse)), heuristic_(mis.heuristic) {}

    Floats light_sample_weight(Floats light_pdf, Floats bsdf_pdf) const override { return weight(light_pdf, bsdf_pdf); }
    Floats bsdf_sample_weight(Floats bsdf_pdf, Floats light_pdf) const override { return weight(bsdf_pdf, light_pdf); }

private:
    Floats weight(Floats own_pdf, Floats rival_pdf) const {
        return heuristic_ == Heuristic::power ? generic::power_heuristic(own_pdf, rival_pdf)
                                              : 1 / (1 + rival_pdf / own_pdf);
    }

    Heuristic heuristic_;
};

}  // namespace nacre::wavefront
