// Path tracing with next-event estimation: every vertex aims at a light.

#include "core/scene/registration.h"
#include "integrators/wavefront/weighted_tracer.h"

namespace nacre {
namespace {

class Nee final : public wavefront::WeightedTracer {
public:
    struct Settings : PathTracer::Settings {
        float mirror_ratio = 1000;

        void declare(Parameters& parameters) {
            parameters.add(mirror_ratio, "mirror_ratio",
                           "a lobe this many times as dense as the light's samples counts as a mirror; 0 is never",
                           at_least(0));
            PathTracer::Settings::declare(parameters);
        }
    };

    explicit Nee(const Settings& nee)
        : WeightedTracer(nee), mirror_ratio_(nee.mirror_ratio > 0 ? nee.mirror_ratio : infinity) {}

    Floats light_sample_weight(Floats light_pdf, Floats bsdf_pdf) const override {
        return select(is_mirror(bsdf_pdf, light_pdf), 0, Floats(1));
    }
    Floats bsdf_sample_weight(Floats bsdf_pdf, Floats light_pdf) const override {
        return select(is_mirror(bsdf_pdf, light_pdf), 1, Floats(0));
    }

private:
    /// A roughness of 0 in a Blender scene is a narrow lobe, not a delta. Light samples find it so rarely that its
    /// reflections would be missing after thousands of samples.
    Mask is_mirror(Floats bsdf_pdf, Floats light_pdf) const {
        return light_pdf == 0 || bsdf_pdf > mirror_ratio_ * light_pdf;
    }

    float mirror_ratio_;
};

const Registration<Nee> registration("nee", "path tracing by sampling the lights");

}  // namespace
}  // namespace nacre
