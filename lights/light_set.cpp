#include "lights/light_set.h"

#include <array>

namespace nacre {

LightSet::LightSet(std::vector<Source> sources, const Bounds& world) {
    // The power of a light at infinity grows with the scene's bounds, not with what is seen, so it cannot be compared
    // with a lamp's. The two classes get equal shares instead.
    const auto class_of = [](const WeightedSource& source) { return source.parts.front()->bounds() ? 0 : 1; };
    std::array<double, 2> class_power{};
    for (Source& given : sources) {
        const std::vector<const Light*>& parts = given.parts;
        std::vector<float> powers;
        powers.reserve(parts.size());
        for (const Light* light : parts) powers.push_back(light->power(world));
        const WeightedSource& source = sources_.emplace_back(WeightedSource{std::move(given), Distribution(powers)});
        class_power[class_of(source)] += source.by_power.total();
    }
    std::vector<float> shares;
    for (const WeightedSource& source : sources_) {
        const double power = source.by_power.total();
        shares.push_back(power > 0 ? static_cast<float>(power / class_power[class_of(source)]) : 0);
    }
    by_source_ = Distribution(shares);
    if (!is_dark()) form_groups(world);
}

void LightSet::form_groups(const Bounds& world) {
    std::vector<LightTree::Item> items;
    std::array<std::vector<float>, lane_count> loose_powers;
    uint32_t loose_count = 0;
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        WeightedSource& source = sources_[index];
        if (!is_sampled(index)) continue;
        if (source.motion != nullptr || !source.parts[0]->bounds()) {
            source.position = loose_count++;
            loose_[source.position % lane_count].sources.push_back(index);
            loose_powers[source.position % lane_count].push_back(by_source_.probability(index));
            continue;
        }
        tree_share_ += by_source_.probability(index);
        for (uint32_t part = 0; part < source.parts.size(); ++part) {
            const Light* light = source.parts[part];
            const float power = light->power(world);
            source.items.push_back(power > 0 ? static_cast<uint32_t>(items.size()) : nowhere);
            if (!(power > 0)) continue;
            items.push_back({*light->bounds(), std::min(power, 1e30f)});
            items_.push_back({light, index, part});
        }
    }
    tree_ = LightTree(items);
    if (loose_count == 0) tree_share_ = 1;

    Lanes loose_shares{};
    for (uint32_t i = 0; i < lane_count; ++i) {
        loose_[i].by_power = Distribution(loose_powers[i]);
        group_shares_[i] = tree_share_ * tree_.power_of(i);
        group_shares_[lane_count + i] = loose_shares[i] = static_cast<float>(loose_[i].by_power.total());
    }
    if (loose_count > 0) by_loose_group_ = SmallDistribution(loose_shares);
    if (items.size() + loose_count == 1) only_group_ = items.empty() ? lane_count : 0;
}

SmallDistribution<lane_count>::Pick LightSet::choose_group(const Anchor& receiver, float u) const {
    const bool in_tree = u < tree_share_;
    const float share = in_tree ? tree_share_ : 1 - tree_share_;
    const float within = reuse_sample(u, in_tree ? 0 : tree_share_, share);
    const auto pick = in_tree ? tree_.branches(receiver).sample(within) : by_loose_group_.sample(within);
    return {pick.index + (in_tree ? 0 : lane_count), pick.probability * share, pick.remainder};
}

LightSet::Choice LightSet::choose_loose(const LooseGroup& group, float u) const {
    if (group.sources.size() == 1) return choose_part(group.sources[0], u);
    const auto source = group.by_power.sample(u);
    Choice choice = choose_part(group.sources[source.index], source.remainder);
    choice.probability *= source.probability;
    return choice;
}

std::optional<uint32_t> LightSet::group_of(uint32_t source, uint32_t part) const {
    const WeightedSource& from = sources_[source];
    if (from.position != nowhere) return lane_count + from.position % lane_count;
    if (from.items.empty() || from.items[part] == nowhere) return std::nullopt;
    return tree_.branch_of(from.items[part]);
}

float LightSet::probability_in_group(const Anchor& receiver, uint32_t source, uint32_t part) const {
    const WeightedSource& from = sources_[source];
    if (from.position == nowhere) return tree_.probability(receiver, from.items[part]);
    return loose_[from.position % lane_count].by_power.probability(from.position / lane_count) *
           from.by_power.probability(part);
}

float LightSet::probability(const Anchor& receiver, uint32_t source, uint32_t part) const {
    const auto group = group_of(source, part);
    if (!group) return 0;
    const float within = probability_in_group(receiver, source, part);
    if (only_group_) return within;
    return within * (*group < lane_count ? tree_share_ * tree_.branches(receiver).probability(*group)
                                         : (1 - tree_share_) * by_loose_group_.probability(*group - lane_count));
}

}  // namespace nacre
