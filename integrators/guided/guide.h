#pragma once

#include <string>
#include <vector>

#include "core/simd/rows.h"
#include "integrators/guided/lobes.h"
#include "integrators/scene.h"

namespace nacre {

/// A point, and the direction round which it gathers light: the normal of the side that is seen, so that the two sides
/// of a wall are far apart, or the mirror direction where there is no matte lobe. In a medium it is 0.
using GuideKey = std::array<float, 6>;
using GuideKeyPack = std::array<Floats, 6>;

/// Which parts of the sky to sample, as a warp of the numbers that its own sampling is given.
struct SkyWarp {
    SmallDistribution<lane_count> rows;
    std::array<SmallDistribution<lane_count>, lane_count> columns;

    static uint32_t part_of(Vec2 u) {
        const auto step = [](float x) { return generic::to_index(generic::clamp(x * lane_count, 0, lane_count - 1)); };
        return step(u.y) * lane_count + step(u.x);
    }

    float density(uint32_t part) const {
        return sqr(lane_count) * rows.probability(part / lane_count) *
               columns[part / lane_count].probability(part % lane_count);
    }
};

/// What a technique, scattering or sampling a light, gains from one more sample at a vertex of throughput 1 (Rath et
/// al. 2022, "EARS").
struct MomentPerCost {
    /// The second moment of its estimate, over its cost in rays.
    Spectrum moment = 1;
    /// The root of the variance's share of that.
    float spread = 1;
    /// A checkpoint holds these bytes, so none may be left to chance.
    std::array<float, 3> unused{};
};

/// What has been learned of one region of the scene's surfaces or media.
struct Cell {
    MomentPerCost scattering;
    MomentPerCost lighting;
    /// For paths whose first hit is here, this turns a MomentPerCost into the square of a number of samples.
    Spectrum sensitivity = 1;
    /// `lobes` gives this share of the scattered rays.
    float guided_share = 0;
    uint32_t warps_sky = 0;
    std::array<float, 2> unused{};
    SmallDistribution<LightSet::group_count> groups;
    LobeMixture lobes;
    SkyWarp sky;
};

// A checkpoint holds cells as raw bytes, so a change here must raise GuideState::layout.
static_assert(std::is_trivially_copyable_v<Cell> && sizeof(Cell) == 640);

/// The cells, in a k-d tree over keys.
struct Guide {
    struct Node {
        float threshold = infinity;
        uint16_t axis = 0;
        /// This is the lower one, and the upper follows it. A leaf is its own lower child.
        uint16_t child = 0;
    };

    static constexpr uint32_t cell_bits = 13;

    std::vector<Node> nodes{Node{}};
    /// Only the entries of leaves count.
    std::vector<uint16_t> cell_of_node{0};
    /// It is empty while nothing has been learned that pays.
    std::vector<Cell> cells;
    uint32_t depth = 0;

    /// Whether every index leads somewhere, and every way down ends.
    bool is_sound() const {
        const auto has_children = [&](const Node& node) {
            const bool is_leaf = !(node.threshold < infinity);
            const auto own = static_cast<size_t>(&node - nodes.data());
            return node.axis < GuideKey().size() &&
                   (is_leaf ? node.child == own : node.child > own && node.child + 1u < nodes.size());
        };
        return !nodes.empty() && cell_of_node.size() == nodes.size() && depth <= nodes.size() &&
               std::ranges::all_of(nodes, has_children) &&
               std::ranges::max(cell_of_node) < std::max<size_t>(cells.size(), 1);
    }

    /// Gives the cell of each lane's key.
    Uints locate(const GuideKeyPack& key) const {
        static_assert(sizeof(Node) == 8 && offsetof(Node, child) == 6);
        Uints node = 0;
        for (Uints parent = ~0u; any(node != parent);) {
            const Columns fields = gather_quads([&](uint32_t lane) {
                const auto [threshold, links] = std::bit_cast<std::array<float, 2>>(nodes[node[lane]]);
                return Quad{threshold, links, 0, 0};
            });
            const Uints axis = bits_of(fields[1]) & 0xffff;
            Floats coordinate = key[0];
            for (uint32_t i = 1; i < key.size(); ++i) coordinate = select(axis == i, key[i], coordinate);
            parent = std::exchange(node, (bits_of(fields[1]) >> 16) + count_of(coordinate > fields[0]));
        }
        return look_up(node, [&](uint32_t leaf) { return cell_of_node[leaf]; });
    }
};

}  // namespace nacre
