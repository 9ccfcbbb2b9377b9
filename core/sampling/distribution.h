#pragma once

#include <span>
#include <vector>

#include "core/sampling/warp.h"

namespace nacre {

/// Picks an index in proportion to its weight. It inverts the cumulative sum, which unlike an alias table keeps the
/// sampler's stratification, and a guide table (Chen and Asau 1974) makes that take constant time.
class Distribution {
public:
    struct Pick {
        uint32_t index;
        float probability;
        /// What is left of the random number: uniform in [0, 1).
        float remainder;
    };

    Distribution() = default;
    /// Weights that are all zero count as equal.
    explicit Distribution(std::span<const float> weights);

    Pick sample(float u) const {
        uint32_t index = guide_[static_cast<size_t>(u * guide_scale_)];
        // Two steps are nearly always enough, and these have no branch to mispredict.
        for (int step = 0; step < 2; ++step) index += cumulative_[index + 1] <= u ? 1 : 0;
        while (cumulative_[index + 1] <= u) ++index;
        const float chance = probability(index);
        return {index, chance, reuse_sample(u, cumulative_[index], chance)};
    }

    /// Exactly the share of 24-bit random numbers that pick this index.
    float probability(uint32_t index) const { return cumulative_[index + 1] - cumulative_[index]; }
    /// The least number that picks this index.
    float start(uint32_t index) const { return cumulative_[index]; }

    size_t size() const { return cumulative_.empty() ? 0 : cumulative_.size() - 1; }
    double total() const { return total_; }

private:
    std::vector<float> cumulative_;
    std::vector<uint32_t> guide_;
    float guide_scale_ = 0;
    double total_ = 0;
};

}  // namespace nacre
