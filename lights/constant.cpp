#include "core/scene/registration.h"
#include "lights/distant_light.h"
#include "lights/sky_map.h"

namespace nacre {
namespace {

class Constant final : public Environment, public EvenSky {
public:
    struct Settings : Environment::Settings {
        Spectrum radiance = 1;

        void declare(Parameters& parameters) {
            parameters.add(radiance, "radiance", "from every direction", at_least(0)).emission();
            parameters.ignore("to_world");
            Environment::Settings::declare(parameters);
        }
    };

    explicit Constant(const Settings& settings) : Environment(settings), radiance_(settings.radiance) {}

    Arrival look(const Vec3& /*direction*/) const override { return {radiance_, sphere_pdf}; }
    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        return LightSample{sample_sphere(u), sphere_pdf, radiance_};
    }

    float power(const Bounds& world) const override { return 4 * pi * cross_section(world) * radiance_.mean(); }

private:
    Spectrum radiance_;
};

const Registration<Constant> registration("constant", "an even sky");

}  // namespace
}  // namespace nacre
