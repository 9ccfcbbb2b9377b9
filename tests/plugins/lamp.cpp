// An outside light: a bulb at a height over the origin, which shines by the cosine from straight down.

#include "core/scene/registration.h"
#include "lights/point_like_light.h"

namespace {

using namespace nacre;

class Lamp final : public PointLikeLight {
public:
    struct Settings {
        float height = 2;

        void declare(Parameters& parameters) { parameters.add(height, "height", "over the origin"); }
    };

    explicit Lamp(const Settings& settings) : PointLikeLight({0, 0, settings.height}, {}) {}

    float power(const Bounds& /*world*/) const override { return pi; }

private:
    Spectrum intensity(const Vec3& direction) const override { return std::max(-direction.z, 0.f); }
};

const Registration<Lamp> registration("lamp", "shines downwards");

}  // namespace
