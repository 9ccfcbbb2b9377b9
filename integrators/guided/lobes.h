#pragma once

#include <span>

#include "core/math/frame.h"
#include "core/math/lanes.h"

namespace nacre {

/// A density of directions: a mixture of up to eight lobes (Ruppert et al. 2020). A lobe is (1 + sharpness (1 -
/// cos))^-3: it needs no exponential, and its tails forgive the parallax across a cell.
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
        const float drop = (1 / std::sqrt(1 - u.x * within_sphere_[i]) - 1) / sharpness_[i];
        return Frame::around({x_[i], y_[i], z_[i]}).to_world(sample_cap({1, u.y}, std::min(drop, 2.f)));
    }

private:
    /// 1 - cos, with the digits that a sharp lobe needs.
    float drop(uint32_t lobe, const Vec3& w) const {
        return (sqr(w.x - x_[lobe]) + sqr(w.y - y_[lobe]) + sqr(w.z - z_[lobe])) / 2;
    }

    Lanes terms(const Vec3& w) const {
        return for_lanes([&](uint32_t i) {
            const float base = 1 + sharpness_[i] * drop(i, w);
            return peak_[i] / (sqr(base) * base);
        });
    }

    void set(uint32_t lobe, const Vec3& mean, float sharpness);
    void weigh(const Lanes& weights);

    Lanes x_{};
    Lanes y_{};
    Lanes z_{};
    Lanes sharpness_{};
    Lanes peak_{};
    /// The share of a lobe that is left when it is cut off at the opposite pole.
    Lanes within_sphere_{};
    SmallDistribution<lane_count> chances_;
};

}  // namespace nacre
