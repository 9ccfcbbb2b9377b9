#pragma once

#include "core/simd/search.h"
#include "lights/light_tree.h"

namespace nacre {

/// The chances of a node's branches at each of a pack of receivers, as running sums that end at 1.
struct BranchChances {
    std::array<Floats, lane_count> ends;

    PickPack sample(Floats u) const {
        PickPack pick;
        for (const Floats& end : ends) pick.pass(u, end);
        return pick;
    }

    Floats probability(Uints branch) const {
        Floats chance = ends[0];
        for (uint32_t i = 1; i < lane_count; ++i) chance = select(branch == i, ends[i] - ends[i - 1], chance);
        return chance;
    }
};

/// Makes a LightTree's choices for a pack of receivers. The tree must outlive it, and must hold something.
class PackedLightTree {
public:
    struct Pick {
        Uints item;
        Floats probability;
    };

    explicit PackedLightTree(const LightTree& tree) : tree_(tree) {}

    BranchChances branches(const Vec3Pack& position, const Vec3Pack& normal) const;
    /// Chooses within one of the root's branches. Lanes outside `wanted` get the first item.
    Pick choose(Uints branch, const Vec3Pack& position, const Vec3Pack& normal, Floats u, Mask wanted) const;

private:
    BranchChances weigh(Uints node, const Vec3Pack& position, const Vec3Pack& normal) const;

    const LightTree& tree_;
};

}  // namespace nacre
