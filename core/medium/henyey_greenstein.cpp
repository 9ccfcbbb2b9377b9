#include "core/medium/henyey_greenstein.h"

#include "core/scene/registration.h"

namespace nacre::media {
namespace {

class Isotropic final : public HenyeyGreenstein {
public:
    struct Settings {
        // The first release took a g here, to no effect.
        void declare(Parameters& parameters) { parameters.ignore("g"); }
    };

    explicit Isotropic(const Settings& /*settings*/) : HenyeyGreenstein(0) {}
};

class Anisotropic final : public HenyeyGreenstein {
public:
    struct Settings {
        float g = 0.8f;

        void declare(Parameters& parameters) {
            parameters.add(g, "g", "the mean cosine: above 0 light goes on, and below 0 it turns back", {-1, 1});
        }
    };

    explicit Anisotropic(const Settings& settings) : HenyeyGreenstein(settings.g) {}
};

const Registration<Isotropic> isotropic("isotropic", "scatters evenly in all directions");
const Registration<Anisotropic> hg("hg", "Henyey and Greenstein's lobe, for haze, clouds and skin");

}  // namespace
}  // namespace nacre::media
