#pragma once

#include <string_view>

#include "core/colour/spectrum.h"

namespace nacre {

/// Russian roulette: ends paths at random, and the survivors make up for them.
class Roulette {
public:
    static constexpr uint32_t long_path = 128;

    /// Ends only paths whose weight is below `threshold`, in proportion. For the first two bounces it is lower.
    static Roulette adaptive(float threshold) { return {1 / threshold, 1}; }
    /// "adaptive", "off", or a fixed chance of survival. Throws an InputError.
    static Roulette parse(std::string_view text, float adaptive_threshold);

    bool is_off() const { return per_threshold_ == 0 && fixed_chance_ == 1; }

    /// `weight` leaves out the squeezing of radiance inside glass, which is undone on the way out.
    float survival_chance(Spectrum weight, uint32_t segments) const {
        if (per_threshold_ == 0) return fixed_chance_;
        // The first bounces are stratified, and thinning them out would spoil that.
        const float leniency = segments <= 2 ? 10.f : segments == 3 ? 3.f : 1.f;
        const float chance = std::min(weight.largest() * per_threshold_ * leniency, 1.f);
        if (segments < long_path) return chance;
        // Light trapped between perfect mirrors never dims, so long paths are thinned out too: the share that is left
        // falls as length^-4. A fixed cap on the chance would give bright rooms an infinite variance.
        return std::min(chance, 1 - 4 / static_cast<float>(segments));
    }

private:
    Roulette(float per_threshold, float fixed_chance) : per_threshold_(per_threshold), fixed_chance_(fixed_chance) {}

    float per_threshold_;
    float fixed_chance_;
};

}  // namespace nacre
