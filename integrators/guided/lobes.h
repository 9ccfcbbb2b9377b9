#pragma once

#include <span>

#include "core/math/frame.h"
#include "core/math/lanes.h"

namespace nacre {

/// A density of directions: a mixture of up to eight von Mises-Fisher lobes (Ruppert et al. 2020).
class LobeMixture {
public:
    struct Weighted {
        Vec3 direction;
        float weight;
    };

    LobeMixture() = default;

    /// Fits this many lobes to the directions, by weighted expectation maximisation. `evidence` is how many independent
    /// samples they are worth: the fewer, the broader the lobes stay.
    LobeMixture(std::span<const Weighted> directions, uint32_t lobes, float evidence);

    float pdf(const Vec3& direction) const { return sum_of(terms(direction)); }

    Vec3 sample(float choice, Vec2 u) const {
        const uint32_t i = chances_.sample(choice).index;
        const float drop = -std::log(1 - u.x * (1 - exp_of_negative(-2 * sharpness_[i]))) / sharpness_[i];
        return Frame::around({x_[i], y_[i], z_[i]}).to_world(sample_cap({1, u.y}, std::min(drop, 2.f)));
    }

private:
    Lanes terms(const Vec3& w) const {
        // Half the squared distance is 1 - cos, with the digits that a sharp lobe needs.
        return for_lanes([&](uint32_t i) {
            return peak_[i] *
                   exp_of_negative(-0.5f * sharpness_[i] * (sqr(w.x - x_[i]) + sqr(w.y - y_[i]) + sqr(w.z - z_[i])));
        });
    }

    void set(uint32_t lobe, const Vec3& mean, float sharpness);
    void weigh(const Lanes& weights);

    Lanes x_{};
    Lanes y_{};
    Lanes z_{};
    Lanes sharpness_{};
    Lanes peak_{};
    SmallDistribution<lane_count> chances_;
};

}  // namespace nacre
