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

    struct Shape {
        Vec3 mean;
        float sharpness;
    };

    const SmallDistribution<lane_count>& chances() const { return chances_; }
    Shape shape(uint32_t lobe) const { return {{x_[lobe], y_[lobe], z_[lobe]}, sharpness_[lobe]}; }

    /// The share of a lobe that is left when it is cut off at the opposite pole.
    template <class Number>
    static Number within_sphere(Number sharpness) {
        return 1 - 1 / sqr(1 + 2 * sharpness);
    }

    /// Each lobe's part of the density.
    Lanes terms(const Vec3& w) const {
        return for_lanes([&](uint32_t i) {
            const float base = 1 + sharpness_[i] * drop(i, w);
            return peak_[i] / (sqr(base) * base);
        });
    }

private:
    /// 1 - cos, with the digits that a sharp lobe needs.
    float drop(uint32_t lobe, const Vec3& w) const {
        return (sqr(w.x - x_[lobe]) + sqr(w.y - y_[lobe]) + sqr(w.z - z_[lobe])) / 2;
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
