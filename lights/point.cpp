#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "lights/point_like_light.h"

namespace nacre {
namespace {

class Point final : public PointLikeLight {
public:
    struct Settings {
        Spectrum intensity = 1;
        bool buried_on_contact = false;
        Vec3d position;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(intensity, "intensity", "flux per unit solid angle", at_least(0)).emission();
            parameters.add(position, "position", "before to_world");
            parameters.add(to_world, "to_world", "places the light");
            parameters.add(buried_on_contact, "buried_on_contact", "lets a surface that passes through it block it");
            declare_keyframes(parameters, keyframes);
            parameters.ignore("sampling_weight");
        }
    };

    explicit Point(const Settings& settings)
        : PointLikeLight(Vec3(settings.to_world.point(settings.position)), {}, settings.buried_on_contact),
          intensity_(settings.intensity) {}

    float power(const Bounds& /*world*/) const override { return solid_angle() * intensity_.mean(); }

private:
    Spectrum intensity(const Vec3& /*direction*/) const override { return intensity_; }

    Spectrum intensity_;
};

const Registration<Point> registration("point", "shines equally in all directions");

}  // namespace
}  // namespace nacre
