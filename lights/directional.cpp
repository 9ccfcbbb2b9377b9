#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "lights/distant_light.h"

namespace nacre {
namespace {

class Directional final : public DistantLight {
public:
    struct Settings {
        Spectrum irradiance = 1;
        Vec3d direction{0, 0, 1};
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(irradiance, "irradiance", "on a surface that faces it", at_least(0)).emission();
            parameters.add(direction, "direction", "in which the light travels, before to_world");
            parameters.add(to_world, "to_world", "turns the light");
            declare_keyframes(parameters, keyframes);
            parameters.ignore("sampling_weight");
        }
    };

    explicit Directional(const Settings& settings)
        : DistantLight(true),
          irradiance_(settings.irradiance),
          to_light_(-normalize_or(settings.to_world.vector(settings.direction), {})) {
        if (to_light_ == Vec3{}) throw InputError("its direction is zero");
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 /*u*/) const override {
        return LightSample{to_light_, 1, irradiance_};
    }
    EmissionPdf emission_pdf(const Surface*, const Vec3&, const Bounds& world) const override {
        return {1 / cross_section(world), 1};
    }
    float power(const Bounds& world) const override { return cross_section(world) * irradiance_.mean(); }

private:
    Spectrum irradiance_;
    Vec3 to_light_;
};

const Registration<Directional> registration("directional", "parallel light, like the sun's");

}  // namespace
}  // namespace nacre
