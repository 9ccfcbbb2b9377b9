// Outside lights: a bulb and a sky.

#include "core/scene/registration.h"
#include "lights/distant_light.h"
#include "lights/point_like_light.h"

namespace {

using namespace nacre;

class Bulb final : public PointLikeLight {
public:
    struct Settings {
        float height = 2;

        void declare(Parameters& parameters) { parameters.add(height, "height", "over the origin"); }
    };

    explicit Bulb(const Settings& settings) : PointLikeLight({0, 0, settings.height}, {}) {}

    float power(const Bounds& /*world*/) const override { return 4 * pi; }

private:
    Spectrum intensity(const Vec3& /*direction*/) const override { return 1; }
};

/// Moon and Spencer's sky of 1942, which is three times as bright overhead as at the horizon.
class Overcast final : public Environment {
public:
    explicit Overcast(const Settings& settings) : Environment(settings) {}

    Arrival look(const Vec3& direction) const override { return {(1 + 2 * std::abs(direction.z)) / 3, sphere_pdf}; }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const Vec3 direction = sample_sphere(u);
        return LightSample{direction, sphere_pdf, look(direction).radiance};
    }

    float power(const Bounds& world) const override { return 8 * pi / 3 * cross_section(world); }
};

const Registration<Bulb> bulb("bulb", "shines evenly");
const Registration<Overcast> overcast("overcast", "a cloudy sky");

}  // namespace
