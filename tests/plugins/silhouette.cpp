// An outside integrator, which shows 1 where a ray hits anything. It can spoil a share of its samples.

#include "core/scene/registration.h"
#include "integrators/ray_integrator.h"

namespace {

using namespace nacre;

class Silhouette final : public RayIntegrator {
public:
    struct Settings : Integrator::Settings {
        float spoiled = 0;

        void declare(Parameters& parameters) {
            parameters.add(spoiled, "spoiled", "the share of samples that are NaN", unit_range);
            Integrator::Settings::declare(parameters);
        }
    };

    explicit Silhouette(const Settings& silhouette) : RayIntegrator(silhouette), spoiled_(silhouette.spoiled) {}

    Facts facts() const override { return {.biased_by = "showing only outlines"}; }

    Spectrum radiance(const Ray& ray, RayContext& context) const override {
        const bool hits = context.trace(ray, context.first_interior()).bsdf.has_value();
        if (context.rng().uniform() < spoiled_) return std::numeric_limits<float>::quiet_NaN();
        return hits ? 1.f : 0.f;
    }

private:
    float spoiled_;
};

const Registration<Silhouette> registration("silhouette", "white where a ray hits anything");

}  // namespace
