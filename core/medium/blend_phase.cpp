#include "core/medium/phase_function.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre::media {
namespace {

class BlendPhase final : public PhaseFunction {
public:
    struct Settings {
        float weight = 0.5f;
        Nodes phases;

        void declare(Parameters& parameters) {
            parameters.add(weight, "weight", "the share of the second", unit_range);
            parameters.nested(phases, kind, "the two that are mixed", {2, 2});
        }
    };

    BlendPhase(const Settings& settings, Builder& builder)
        : first_(builder.build<PhaseFunction>(*settings.phases[0])),
          second_(builder.build<PhaseFunction>(*settings.phases[1])),
          weight_(settings.weight) {}

    float evaluate(float cosine) const override {
        return mix(first_.evaluate(cosine), second_.evaluate(cosine), weight_);
    }

    float sample_cosine(float u) const override {
        return u < weight_ ? second_.sample_cosine(reuse_sample(u, 0, weight_))
                           : first_.sample_cosine(reuse_sample(u, weight_, 1 - weight_));
    }

    float pdf(float cosine) const override { return mix(first_.pdf(cosine), second_.pdf(cosine), weight_); }

private:
    const PhaseFunction& first_;
    const PhaseFunction& second_;
    float weight_;
};

const Registration<BlendPhase> registration("blendphase", "a mixture of two phase functions");

}  // namespace
}  // namespace nacre::media
