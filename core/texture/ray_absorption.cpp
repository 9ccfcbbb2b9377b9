#include "core/scene/registration.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

/// The courses' stand-in for a medium: it knows the length of the last ray, but not what that ray was inside.
class RayAbsorption final : public Texture {
public:
    struct Settings {
        Spectrum sigma_a;

        void declare(Parameters& parameters) {
            parameters.add(sigma_a, "sigma_a", "for each unit of length", at_least(0));
        }
    };

    explicit RayAbsorption(const Settings& settings) : sigma_a_(settings.sigma_a) {}

    Spectrum colour(const Surface& surface) const override { return exp(sigma_a_ * -surface.distance); }
    Spectrum mean() const override { return 0.5f; }
    bool needs_uv() const override { return false; }

private:
    Spectrum sigma_a_;
};

const Registration<RayAbsorption> registration("rayabsorption",
                                               "Beer's law over the length of the ray that arrives; not reciprocal",
                                               {.physical = false});

}  // namespace
}  // namespace nacre
