#include "lights/simd/packed_light_tree.h"

#include "lights/branch_importance.h"

namespace nacre {
namespace {

using Branches = std::array<Floats, lane_count>;

BranchChances chances_of(const Branches& importance, const Branches& power) {
    const auto& x = importance;
    const Floats total = ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
    BranchChances chances;
    Floats sum = 0;
    for (uint32_t i = 0; i < lane_count; ++i)
        chances.ends[i] = sum += generic::branch_weight(importance[i], power[i], total);
    const Floats scale = 1 / sum;
    for (Floats& end : chances.ends) end = select(end < sum, min(end * scale, 1), 1);
    return chances;
}

}  // namespace

BranchChances PackedLightTree::branches(const Vec3Pack& position, const Vec3Pack& normal) const {
    const LightTree::Node& root = tree_.nodes_[0];
    Branches importance{};
    Branches power{};
    for (uint32_t i = 0; i < lane_count && root.power[i] > 0; ++i) {
        power[i] = root.power[i];
        importance[i] = generic::LightBranch<Floats>{{root.centre[0][i], root.centre[1][i], root.centre[2][i]},
                                                     {root.axis[0][i], root.axis[1][i], root.axis[2][i]},
                                                     root.radius[i],
                                                     root.cone_chord[i],
                                                     power[i]}
                            .importance(position, normal);
    }
    return chances_of(importance, power);
}

BranchChances PackedLightTree::weigh(Uints node, const Vec3Pack& position, const Vec3Pack& normal) const {
    std::array<const LightTree::Node*, pack_size> nodes;
    for (uint32_t lane = 0; lane < pack_size; ++lane) nodes[lane] = &tree_.nodes_[node[lane]];
    Branches importance{};
    Branches power{};
    for (uint32_t first = 0; first < lane_count; first += 4) {
        const auto read = [&](auto field) __attribute__((always_inline)) {
            return gather_quads([&](uint32_t lane) { return quad_at(&field(*nodes[lane])[first]); });
        };
        const Columns powers = read([](const LightTree::Node& own) -> auto& { return own.power; });
        if (!any(powers[0] > 0)) break;
        std::array<Columns, 3> centre;
        std::array<Columns, 3> axis;
        for (size_t i = 0; i < 3; ++i) {
            centre[i] = read([&](const LightTree::Node& own) -> auto& { return own.centre[i]; });
            axis[i] = read([&](const LightTree::Node& own) -> auto& { return own.axis[i]; });
        }
        const Columns radius = read([](const LightTree::Node& own) -> auto& { return own.radius; });
        const Columns chord = read([](const LightTree::Node& own) -> auto& { return own.cone_chord; });
        for (uint32_t i = 0; i < 4 && any(powers[i] > 0); ++i) {
            power[first + i] = powers[i];
            importance[first + i] = generic::LightBranch<Floats>{{centre[0][i], centre[1][i], centre[2][i]},
                                                                 {axis[0][i], axis[1][i], axis[2][i]},
                                                                 radius[i],
                                                                 chord[i],
                                                                 powers[i]}
                                        .importance(position, normal);
        }
    }
    return chances_of(importance, power);
}

PackedLightTree::Pick PackedLightTree::choose(Uints branch, const Vec3Pack& position, const Vec3Pack& normal, Floats u,
                                              Mask wanted) const {
    const auto child = [&](Uints node, Uints index) {
        return look_up(node * lane_count + min(index, lane_count - 1),
                       [&](uint32_t i) { return tree_.nodes_[i / lane_count].children[i % lane_count]; });
    };
    Pick pick{select(wanted, child(0, branch), LightTree::leaf), 1};
    Floats resolution = 1;
    for (Mask descends = !has_any(pick.item, LightTree::leaf); any(descends);
         descends = !has_any(pick.item, LightTree::leaf)) {
        const Uints node = select(descends, pick.item, 0);
        generic::refresh_number(u, resolution, node, position);
        const PickPack step = weigh(node, position, normal).sample(u);
        pick = {select(descends, child(node, step.index), pick.item),
                select(descends, pick.probability * step.probability(), pick.probability)};
        u = step.remainder(u);
        resolution *= step.probability();
    }
    return {pick.item & ~LightTree::leaf, pick.probability};
}

}  // namespace nacre
