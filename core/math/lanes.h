#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/math/scalar.h"
#include "core/sampling/warp.h"

// Eight numbers that are worked on together. Loops over them are left rolled, so that the compiler vectorises them.

namespace nacre {

inline constexpr uint32_t lane_count = 8;
using Lanes = std::array<float, lane_count>;

template <class Function>
[[gnu::always_inline]] inline Lanes for_lanes(Function function) {
    Lanes result;
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < lane_count; ++lane) result[lane] = function(lane);
    return result;
}

inline float sum_of(const Lanes& x) { return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7])); }

/// Chances for up to N choices, as a running sum that ends at 1.
template <size_t N>
struct SmallDistribution {
    struct Pick {
        uint32_t index;
        float probability;
        /// What is left of the random number.
        float remainder;
    };

    std::array<float, N> ends{};

    SmallDistribution() = default;

    /// Some weight must be above 0.
    explicit SmallDistribution(const std::array<float, N>& weights) {
        if constexpr (N == lane_count) {
            // Every lane adds in the same order, so the sums never fall. Scalar sums would stall their next load.
            using Eight = float __attribute__((vector_size(sizeof(Lanes))));
            constexpr Eight lanes{0, 1, 2, 3, 4, 5, 6, 7};
            Eight sums{};
#pragma GCC unroll 8
            for (uint32_t i = 0; i < N; ++i) sums += lanes >= lanes[i] ? weights[i] : 0.f;
            sums /= sums[N - 1];
            std::memcpy(ends.data(), &sums, sizeof sums);
        } else {
            std::partial_sum(weights.begin(), weights.end(), ends.begin());
            const float total = ends.back();
            for (float& end : ends) end /= total;
        }
    }

    float start(uint32_t index) const { return index == 0 ? 0 : ends[index - 1]; }
    float probability(uint32_t index) const { return ends[index] - start(index); }

    Pick sample(float u) const {
        uint32_t index = 0;
#pragma GCC unroll 1
        for (const float end : ends) index += end <= u ? 1 : 0;
        return {index, probability(index), reuse_sample(u, start(index), probability(index))};
    }
};

namespace generic {

/// e^x for x up to 80, to a few parts in a million, with no call or branch. It stops falling at 2^-100.
template <class Real>
Real fast_exp(Real x) {
    const Real power = clamp(x * std::numbers::log2e_v<float>, -100, 120);
    const Real whole = rint(power);
    const Real t = (power - whole) * std::numbers::ln2_v<float>;
    return polynomial(t, 1.f, 1.f, 0.5f, 1.f / 6, 1.f / 24, 1.f / 120) * from_bits((to_index(whole) + 127) << 23);
}

}  // namespace generic

inline float exp_of_negative(float x) { return generic::fast_exp(x); }

}  // namespace nacre
