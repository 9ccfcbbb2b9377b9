#include "lights/light_tree.h"

#include <numeric>
#include <tuple>
#include <utility>

#include "lights/branch_importance.h"

namespace nacre {
namespace {

using Items = std::span<const LightTree::Item>;
using Members = std::span<uint32_t>;

/// Enough about some lights to tell how well they belong together.
struct Cluster {
    Bounds box;
    Vec3d normals;
    double power = 0;

    void add(const LightTree::Item& item) {
        add({item.bounds.box,
             Vec3d(item.bounds.normals.axis) * (item.power * (1.0 + item.bounds.normals.cos_angle) / 2), item.power});
    }

    void add(const Cluster& other) {
        box = {min(box.lower, other.box.lower), max(box.upper, other.box.upper)};
        normals += other.normals;
        power += other.power;
    }

    /// Power x size x the solid angle lit, which runs from a hemisphere's cosine to the whole sphere.
    double cost() const { return sqr<double>(box.radius()) * (4 * power - 3 * length(normals)); }
};

Cluster cluster_of(Items items, Members members) {
    Cluster cluster;
    for (const uint32_t member : members) cluster.add(items[member]);
    return cluster;
}

/// Orders the members for the cheapest cut across an axis of space, and returns how many lie before it.
size_t split(Items items, Members members) {
    constexpr int bins = 12;
    Bounds centres;
    for (const uint32_t member : members) centres.extend(items[member].bounds.box.centre());
    const auto bin_of = [&](uint32_t member, float Vec3::* axis) {
        const float extent = centres.upper.*axis - centres.lower.*axis;
        return extent > 0 ? std::min(static_cast<int>((items[member].bounds.box.centre().*axis - centres.lower.*axis) /
                                                      extent * bins),
                                     bins - 1)
                          : 0;
    };
    double cheapest = unbounded;
    std::pair<float Vec3::*, int> best{};
    for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        std::array<Cluster, bins> binned;
        for (const uint32_t member : members) binned[bin_of(member, axis)].add(items[member]);
        for (int cut = 1; cut < bins; ++cut) {
            std::array<Cluster, 2> sides;
            for (int bin = 0; bin < bins; ++bin) sides[bin < cut ? 0 : 1].add(binned[bin]);
            const double cost = sides[0].cost() + sides[1].cost();
            if (sides[0].power == 0 || sides[1].power == 0 || !(cost < cheapest)) continue;
            cheapest = cost;
            best = {axis, cut};
        }
    }
    if (cheapest == unbounded) return members.size() / 2;
    return std::stable_partition(members.begin(), members.end(),
                                 [&](uint32_t member) { return bin_of(member, best.first) < best.second; }) -
           members.begin();
}

Cone cone_round(Items items, Members members, const Cluster& cluster) {
    const Vec3 axis(normalize_or(cluster.normals, {0, 0, 1}));
    float widest = 0;
    for (const uint32_t member : members) {
        const auto& [box, normals, cos_spread] = items[member].bounds;
        // The weights allow for light up to a right angle from a normal.
        if (cos_spread < 0) return {};
        widest = std::max(widest, std::acos(std::clamp(dot(axis, normals.axis), -1.f, 1.f)) +
                                      std::acos(std::clamp(normals.cos_angle, -1.f, 1.f)));
    }
    return {axis, std::cos(std::min(widest, pi))};
}

}  // namespace

LightTree::LightTree(std::span<const Item> items) : places_(items.size()) {
    std::vector<uint32_t> members(items.size());
    std::iota(members.begin(), members.end(), 0);
    if (!items.empty()) build(items, members, {}, cluster_of(items, members).power);
}

uint32_t LightTree::build(std::span<const Item> items, std::span<uint32_t> members, Place place, double total_power) {
    std::vector<std::pair<Members, Cluster>> parts{{members, cluster_of(items, members)}};
    while (parts.size() < std::min<size_t>(lane_count, members.size())) {
        auto& [costliest, cluster] = *std::ranges::max_element(parts, {}, [](const auto& part) {
            return std::tuple(part.first.size() > 1, part.second.cost(), part.first.size());
        });
        const Members second = costliest.subspan(split(items, costliest));
        costliest = costliest.first(costliest.size() - second.size());
        cluster = cluster_of(items, costliest);
        parts.emplace_back(second, cluster_of(items, second));
    }
    const auto index = static_cast<uint32_t>(nodes_.size());
    nodes_.emplace_back();
    Node node{.place = place};
    for (size_t lane = 0; lane < parts.size(); ++lane) {
        const auto& [part, cluster] = parts[lane];
        const Vec3 centre = cluster.box.centre();
        const auto [axis, cosine] = cone_round(items, part, cluster);
        std::tie(node.centre[0][lane], node.centre[1][lane], node.centre[2][lane]) =
            std::tie(centre.x, centre.y, centre.z);
        std::tie(node.axis[0][lane], node.axis[1][lane], node.axis[2][lane]) = std::tie(axis.x, axis.y, axis.z);
        node.radius[lane] = cluster.box.radius();
        node.cone_chord[lane] = safe_sqrt(2 - 2 * cosine);
        node.power[lane] = std::max(static_cast<float>(cluster.power / total_power), 1e-12f);
        const Place here{index, static_cast<uint8_t>(lane), index == 0 ? static_cast<uint8_t>(lane) : place.branch};
        if (part.size() == 1) places_[part[0]] = here;
        node.children[lane] = part.size() == 1 ? part[0] | leaf : build(items, part, here, cluster.power);
    }
    nodes_[index] = node;
    return index;
}

SmallDistribution<lane_count> LightTree::weigh(const Node& node, const Anchor& receiver) {
    const Lanes weights = for_lanes([&](uint32_t i) {
        return generic::LightBranch<float>{{node.centre[0][i], node.centre[1][i], node.centre[2][i]},
                                           {node.axis[0][i], node.axis[1][i], node.axis[2][i]},
                                           node.radius[i],
                                           node.cone_chord[i],
                                           node.power[i]}
            .importance(receiver.position, receiver.normal);
    });
    const float total = sum_of(weights);
    return SmallDistribution(
        for_lanes([&](uint32_t i) { return generic::branch_weight(weights[i], node.power[i], total); }));
}

LightTree::Pick LightTree::choose(uint32_t branch, const Anchor& receiver, float u) const {
    Pick pick{nodes_[0].children[branch], 1};
    for (float resolution = 1; (pick.item & leaf) == 0;) {
        generic::refresh_number(u, resolution, pick.item, receiver.position);
        const Node& node = nodes_[pick.item];
        const auto [lane, chance, remainder] = weigh(node, receiver).sample(u);
        pick = {node.children[lane], pick.probability * chance};
        u = remainder;
        resolution *= chance;
    }
    return {pick.item & ~leaf, pick.probability};
}

void LightTree::choose(std::span<Descent> descents) const {
    for (Descent& descent : descents) descent.pick = choose(descent.pick.item, descent.receiver, descent.u);
}

std::optional<uint32_t> LightTree::only_item(uint32_t branch) const {
    if (nodes_.empty() || (nodes_[0].children[branch] & leaf) == 0) return std::nullopt;
    return nodes_[0].children[branch] & ~leaf;
}

float LightTree::probability(const Anchor& receiver, uint32_t item) const {
    float chance = 1;
    for (Place place = places_[item]; place.node != 0; place = nodes_[place.node].place)
        chance *= weigh(nodes_[place.node], receiver).probability(place.lane);
    return chance;
}

}  // namespace nacre
