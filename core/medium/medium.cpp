#include "core/medium/medium.h"

#include "core/scene/registration.h"

namespace nacre {
namespace {

/// Without scattering a phase function changes nothing, but Mitsuba's scenes often name one.
class UnusedPhase final : public SceneObject {
public:
    static constexpr std::string_view kind = "phase";

    struct Settings {
        void declare(Parameters& parameters) { parameters.ignore("g"); }
    };

    explicit UnusedPhase(const Settings&) {}
};

const Registration<Medium> homogeneous("homogeneous", "a volume that absorbs and does not scatter");
const Registration<UnusedPhase> isotropic("isotropic", "has no effect");
const Registration<UnusedPhase> henyey_greenstein("hg", "has no effect");

}  // namespace

void Medium::Settings::declare(Parameters& parameters) {
    parameters.add(sigma_t, "sigma_t", "extinction for each unit of length", at_least(0));
    parameters.add(scale, "scale", "multiplies it", at_least(0));
    parameters.add(albedo, "albedo", "the share that scatters, which must be given as 0", unit_range);
    parameters.nested(phase, "phase", "has no effect", {0, 1});
    parameters.ignore("sample_emitters");
    parameters.ignore("has_spectral_extinction");
}

Medium::Medium(const Settings& settings) : absorption_(settings.sigma_t * settings.scale) {
    if (!(absorption_ * settings.albedo).is_black()) {
        throw InputError(
            "a medium that scatters is not supported by Nacre: its 'albedo' must be 0, and is 0.75 if left out");
    }
}

}  // namespace nacre
