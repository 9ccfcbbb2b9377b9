#include "core/medium/phase_function.h"
#include "core/sampling/distribution.h"
#include "core/scene/registration.h"

namespace nacre::media {
namespace {

/// It is linear in the cosine between its values.
class TabulatedPhase final : public PhaseFunction {
public:
    struct Settings {
        std::span<const float> values;

        void declare(Parameters& parameters) {
            parameters.add(values, "values", "at even steps of the cosine, from backwards to straight on", {0, 1e30})
                .required();
        }
    };

    explicit TabulatedPhase(const Settings& settings) : values_(settings.values.begin(), settings.values.end()) {
        std::vector<float> areas;
        for (size_t i = 1; i < values_.size(); ++i) areas.push_back((values_[i - 1] + values_[i]) / 2);
        if (std::ranges::none_of(areas, [](float area) { return area > 0; }))
            throw InputError("its 'values' must be two or more, and not all 0");
        intervals_ = Distribution(areas);
        step_ = 2 / static_cast<float>(areas.size());
        for (float& value : values_) value /= static_cast<float>(2 * pi * step_ * intervals_.total());
    }

    float evaluate(float cosine) const override {
        const float place = (generic::clamp(cosine, -1, 1) + 1) / step_;
        const size_t i = std::min(static_cast<size_t>(place), values_.size() - 2);
        return mix(values_[i], values_[i + 1], std::min(place - static_cast<float>(i), 1.f));
    }

    float sample_cosine(float u) const override {
        const auto [i, probability, rest] = intervals_.sample(u);
        const float low = values_[i];
        const float high = values_[i + 1];
        const float divisor = low + std::sqrt(mix(sqr(low), sqr(high), rest));
        return (static_cast<float>(i) + (divisor > 0 ? rest * (low + high) / divisor : 0)) * step_ - 1;
    }

private:
    std::vector<float> values_;
    Distribution intervals_;
    float step_;
};

const Registration<TabulatedPhase> registration("tabphase", "a table of values, which is scaled to integrate to 1");

}  // namespace
}  // namespace nacre::media
