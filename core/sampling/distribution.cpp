#include "core/sampling/distribution.h"

#include <bit>
#include <numeric>

namespace nacre {

Distribution::Distribution(std::span<const float> weights)
    : cumulative_(weights.size() + 1),
      guide_(std::bit_ceil(weights.size())),
      guide_scale_(static_cast<float>(guide_.size())),
      total_(std::accumulate(weights.begin(), weights.end(), 0.0)) {
    if (weights.empty()) return;

    // Random numbers come in 2^24 steps. Each positive weight is first given one, so that no faint light is lost to
    // rounding, and the other steps are shared in proportion.
    constexpr double steps = 0x1p24;
    const auto weight_of = [&](size_t index) { return total_ > 0 ? weights[index] : 1.0; };
    const double sum = total_ > 0 ? total_ : static_cast<double>(weights.size());
    const auto positive = static_cast<double>(std::ranges::count_if(weights, [](float weight) { return weight > 0; }));
    const double reserve = positive > 0 ? std::min(1.0, steps / 2 / positive) : 0;
    double running = 0;
    double reserved = 0;
    for (size_t index = 0; index < weights.size(); ++index) {
        running += weight_of(index);
        if (weights[index] > 0) reserved += reserve;
        const double shared = std::round(running / sum * (steps - positive * reserve));
        cumulative_[index + 1] = static_cast<float>(std::min(std::round(shared + reserved) / steps, 1.0));
    }
    cumulative_.back() = 1;

    uint32_t index = 0;
    for (size_t cell = 0; cell < guide_.size(); ++cell) {
        while (cumulative_[index + 1] <= static_cast<float>(cell) / guide_scale_) ++index;
        guide_[cell] = index;
    }
}

}  // namespace nacre
