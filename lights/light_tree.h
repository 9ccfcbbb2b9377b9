#pragma once

#include <span>
#include <vector>

#include "core/math/lanes.h"
#include "lights/light.h"

namespace nacre {

/// Chooses among many lights by what each could give a point: its power, its distance, and how the two face each other
/// (Conty Estevez and Kulla 2018). A node has eight branches, which are weighed in one vectorised loop.
class LightTree {
public:
    struct Item {
        LightBounds bounds;
        /// It must be above 0.
        float power;
    };

    struct Pick {
        uint32_t item;
        float probability;
    };

    LightTree() = default;
    explicit LightTree(std::span<const Item> items);

    /// The chances of the root's branches. The tree must hold something.
    SmallDistribution<lane_count> branches(const Anchor& receiver) const { return weigh(nodes_[0], receiver); }
    float power_of(uint32_t branch) const { return nodes_.empty() ? 0 : nodes_[0].power[branch]; }
    /// A sphere with this centre and radius holds one of the root's branches.
    std::pair<Vec3, float> sphere_of(uint32_t branch) const {
        const Node& root = nodes_[0];
        return {{root.centre[0][branch], root.centre[1][branch], root.centre[2][branch]}, root.radius[branch]};
    }
    uint32_t branch_of(uint32_t item) const { return places_[item].branch; }

    /// Within one of the root's branches.
    Pick choose(uint32_t branch, const Anchor& receiver, float u) const;
    float probability(const Anchor& receiver, uint32_t item) const;

    /// A way down from one of the root's branches.
    struct Descent {
        Anchor receiver;
        float u;
        /// Holds the branch, until it holds the result.
        Pick pick;
        /// The share of the random number's range that is left.
        float resolution = 1;
    };

    void choose(std::span<Descent> descents) const;
    static constexpr size_t most_descents = 64;

    size_t size() const { return places_.size(); }
    /// Empty where the branch has several.
    std::optional<uint32_t> only_item(uint32_t branch) const;

private:
    friend class PackedLightTree;

    /// Marks a child that is an item.
    static constexpr uint32_t leaf = 1u << 31;

    struct Place {
        uint32_t node = 0;
        uint8_t lane = 0;
        uint8_t branch = 0;
    };

    struct Node {
        /// A sphere round each branch, and a cone round its normals.
        std::array<Lanes, 3> centre{};
        std::array<Lanes, 3> axis{};
        Lanes radius{};
        /// This is the distance from the axis to the rim, on the unit sphere.
        Lanes cone_chord{};
        /// 0 in a spare lane.
        Lanes power{};
        std::array<uint32_t, lane_count> children{};
        Place place;
    };

    static SmallDistribution<lane_count> weigh(const Node& node, const Anchor& receiver);
    uint32_t build(std::span<const Item> items, std::span<uint32_t> members, Place place, double total_power);

    std::vector<Node> nodes_;
    std::vector<Place> places_;
};

}  // namespace nacre
