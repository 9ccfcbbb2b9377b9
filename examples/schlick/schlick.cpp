// A phase function: the cheap stand-in for Henyey and Greenstein's by Blasi, Le Saëc and Schlick (1993).

#include "core/medium/phase_function.h"
#include "core/scene/registration.h"

using namespace nacre;

namespace {

class Schlick final : public media::PhaseFunction {
public:
    struct Settings {
        float k = 0.5f;
        void declare(Parameters& parameters) { parameters.add(k, "k", "above 0 light goes on", {-0.99, 0.99}); }
    };

    explicit Schlick(const Settings& settings) : k_(settings.k) {}

    float evaluate(float cosine) const override { return (1 - sqr(k_)) / (4 * pi * sqr(1 - k_ * cosine)); }

    float sample_cosine(float u) const override { return (2 * u - 1 + k_) / (1 + k_ * (2 * u - 1)); }

private:
    float k_;
};

const Registration<Schlick> registration("schlick", "a lobe with no root in it");

}  // namespace
