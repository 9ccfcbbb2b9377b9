#include "core/scene/registration.h"
#include "integrators/views/surface_view.h"

namespace nacre {
namespace {

class AmbientOcclusion final : public SurfaceView {
public:
    struct Settings : Integrator::Settings {
        float radius = 0;

        void declare(Parameters& parameters) {
            parameters.add(radius, "radius", "within which things occlude; 0 is a tenth of the scene's diagonal",
                           at_least(0));
            Integrator::Settings::declare(parameters);
        }
    };

    explicit AmbientOcclusion(const Settings& occlusion) : SurfaceView(occlusion), radius_(occlusion.radius) {}

    Spectrum radiance(const Ray& ray, RayContext& context) const override {
        const Arrival hit = context.trace(ray, context.first_interior());
        if (!hit.bsdf) return 0;
        const Surface& surface = hit.surface;
        const Frame frame = Frame::around(facing(surface.shading_normal, facing(surface.normal, -ray.direction)));
        Ray feeler = surface.ray_towards(frame.to_world(sample_cosine_hemisphere(context.draw().pair)), ray.time,
                                         RayKind::shadow);
        feeler.reach = radius_ > 0 ? radius_ : context.scene().geometry().bounds().radius() / 5;
        return context.occluded(feeler) ? 0.f : 1.f;
    }

    std::string_view tone_map() const override { return "srgb"; }

private:
    float radius_;
};

const Registration<AmbientOcclusion> registration("ao", "the cosine-weighted share of directions that are open");

}  // namespace
}  // namespace nacre
