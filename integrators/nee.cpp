// Path tracing with next-event estimation: every vertex aims at a light.

#include "core/scene/registration.h"
#include "integrators/path/path_vertex.h"

namespace nacre {
namespace {

class Nee final : public PathTracer {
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
        : PathTracer(nee), mirror_ratio_(nee.mirror_ratio > 0 ? nee.mirror_ratio : infinity) {}

    bool step(PathVertex& vertex) const override {
        // The last vertex has counted this light already, unless it was the camera, a mirror or glass.
        vertex.for_each_emitter([&](const EmitterHit& emitter) {
            if (!vertex.follows_light_sampling() || is_mirror(vertex.bsdf_pdf(), vertex.light_pdf(emitter)))
                vertex.add(emitter.radiance);
        });
        if (!vertex.find_bsdf()) return false;
        vertex.for_each_light_sample([&](const LightConnection& light) {
            if (!is_mirror(light.bsdf_pdf, light.light_pdf)) vertex.add_if_visible(light, 1);
        });
        return vertex.scatter() && vertex.survive_roulette();
    }

private:
    /// A roughness of 0 in a Blender scene is a narrow lobe, not a delta. Light samples find it so rarely that its
    /// reflections would be missing after thousands of samples.
    bool is_mirror(float bsdf_pdf, float light_pdf) const {
        return light_pdf == 0 || bsdf_pdf > mirror_ratio_ * light_pdf;
    }

    float mirror_ratio_;
};

const Registration<Nee> registration("nee", "path tracing by sampling the lights");

}  // namespace
}  // namespace nacre
