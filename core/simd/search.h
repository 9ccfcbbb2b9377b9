#pragma once

#include "core/math/lanes.h"
#include "core/sampling/distribution.h"
#include "core/simd/functions.h"
#include "core/simd/rows.h"

// These invert a running sum in each lane, each with a sum of its own.

namespace nacre {

struct PickPack {
    Uints index = 0;
    Floats start = 0;
    Floats end = 1;

    Floats probability() const { return end - start; }
    Floats remainder(Floats u) const { return generic::reuse_sample(u, start, probability()); }

    /// Closes in on `u` with one end, and counts it if `u` has passed it.
    void pass(Floats u, Floats here) {
        const Mask is_passed = here <= u;
        index += count_of(is_passed);
        start = select(is_passed, here, start);
        end = min(select(is_passed, 1, here), end);
    }

    /// Closes in on `u` among the eight ends that `ends_of` points to, and adds to the index those that it has passed.
    template <class EndsOf>
    [[gnu::always_inline]] void narrow(Floats u, EndsOf ends_of) {
        std::array<const float*, pack_size> ends;
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < pack_size; ++lane) ends[lane] = ends_of(lane);
#pragma GCC unroll 2
        for (uint32_t first = 0; first < 8; first += 4) {
            const Columns columns = gather_quads([&](uint32_t lane) { return quad_at(ends[lane] + first); });
#pragma GCC unroll 4
            for (const Floats here : columns) pass(u, here);
        }
    }
};

/// Picks from the SmallDistribution<N> that `distribution_of` points to. The index is below N even if that is blank.
template <size_t N, class DistributionOf>
[[gnu::always_inline]] inline PickPack pick_among(Floats u, DistributionOf distribution_of) {
    PickPack pick;
    for (size_t first = 0; first < N; first += 8)
        pick.narrow(u, [&](uint32_t lane) { return &distribution_of(lane)->ends[first]; });
    pick.index = min(pick.index, N - 1);
    return pick;
}

/// Copies of Distributions, each as a tree with eight branches to a node.
class SearchTrees {
public:
    explicit SearchTrees(size_t most_choices);

    void add(const Distribution& distribution);

    PickPack sample(Uints tree, Floats u) const {
        PickPack pick;
        for (const size_t level : levels_) {
            pick.index = pick.index << 3;
            const Uints place = pick.index;
            pick.narrow(u, [&](uint32_t lane) { return &ends_[tree[lane] * stride_ + level + place[lane]]; });
        }
        return pick;
    }

    PickPack at(Uints tree, Uints index) const {
        const Columns ends = gather_quads(
            [&](uint32_t lane) { return quad_at(&ends_[tree[lane] * stride_ + levels_.back() + index[lane] - 1]); });
        return {index, ends[0], ends[1]};
    }

private:
    /// Where each level starts within a tree, from the root down.
    std::vector<size_t> levels_;
    size_t stride_;
    std::vector<float> ends_;
};

}  // namespace nacre
