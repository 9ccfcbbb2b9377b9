// An outside light: a bulb at a height over the origin, which shines by the cosine from straight down.

#include "core/scene/registration.h"
#include "lights/point_like_light.h"

namespace {

using namespace nacre;

class Lamp final : public PointLikeLight {
public:
    struct Settings {
        float height = 2;
        Spectrum intensity = 1;

        void declare(Parameters& parameters) {
            parameters.add(height, "height", "over the origin");
            parameters.add(intensity, "intensity", "straight down", at_least(0)).emission();
        }
    };

    explicit Lamp(const Settings& settings)
        : PointLikeLight({0, 0, settings.height}, {}), intensity_(settings.intensity) {}

    float power(const Bounds& /*world*/) const override { return pi * intensity_.mean(); }

private:
    Spectrum intensity(const Vec3& direction) const override { return intensity_ * std::max(-direction.z, 0.f); }

    Spectrum intensity_;
};

const Registration<Lamp> registration("lamp", "shines downwards");

}  // namespace
