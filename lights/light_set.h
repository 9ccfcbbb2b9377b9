#pragma once

#include <span>
#include <vector>

#include "core/geometry/motion.h"
#include "core/sampling/distribution.h"
#include "lights/light_tree.h"
#include "lights/moving_light.h"

namespace nacre {

/// Chooses among a scene's lights. A source is what the scene calls an emitter, and its parts are Lights: one, or one
/// for each triangle of a mesh.
///
/// For a receiver, it first chooses a group: a branch of the tree of lights that stay in one place, or a source that
/// does not, being distant or in motion. A caller that knows better may choose the group itself.
class LightSet {
public:
    struct Source {
        std::vector<const Light*> parts;
        /// Null for a light at rest.
        const Motion* motion = nullptr;
    };

    struct Choice {
        const Light* light;
        float probability;
        const Motion* motion;
        uint32_t source;
        uint32_t part;

        std::optional<LightSample> sample(const Vec3& from, Vec2 u, float time,
                                          const spectral::Wavelengths& wavelengths = {}) const {
            if (motion != nullptr) return sample_moving(*light, motion->at(time), from, u, wavelengths);
            return wavelengths.is_spectral ? light->spectral_sample(from, u, wavelengths) : light->sample(from, u);
        }
    };

    static constexpr uint32_t group_count = 2 * lane_count;

    LightSet() = default;
    LightSet(std::vector<Source> sources, const Bounds& world);

    size_t source_count() const { return sources_.size(); }
    std::span<const Light* const> parts(size_t source) const { return sources_[source].parts; }
    bool is_dark() const { return by_source_.total() == 0; }
    /// If not, it is black, or is left to be found by chance.
    bool is_sampled(size_t source) const { return sources_[source].by_power.total() > 0; }
    const Motion* motion(size_t source) const { return sources_[source].motion; }

    /// Chooses among all the lights for `receiver`. The set must not be dark.
    Choice choose(const Anchor& receiver, float group_sample, float part_sample) const {
        if (only_group_) return choose_in(*only_group_, receiver, part_sample);
        const auto group = choose_group(receiver, group_sample);
        Choice choice = choose_in(group.index, receiver, part_sample);
        choice.probability *= group.probability;
        return choice;
    }

    /// The chance that `choose` gives this one.
    float probability(const Anchor& receiver, uint32_t source, uint32_t part) const;

    /// Chooses the light that starts a path.
    Choice choose_by_power(float source_sample, float part_sample) const {
        const auto source = by_source_.sample(source_sample);
        Choice choice = choose_part(source.index, part_sample);
        choice.probability *= source.probability;
        return choice;
    }

    float share_of_power(uint32_t source) const { return is_dark() ? 0 : by_source_.probability(source); }

    float probability_by_power(uint32_t source, uint32_t part) const {
        return by_source_.probability(source) * sources_[source].by_power.probability(part);
    }

    /// Chooses among one source's parts.
    Choice choose_part(size_t source, float u) const {
        const WeightedSource& from = sources_[source];
        const auto part = from.parts.size() == 1 ? Distribution::Pick{0, 1, u} : from.by_power.sample(u);
        return {from.parts[part.index], part.probability, from.motion, static_cast<uint32_t>(source), part.index};
    }

    /// The groups' chances, were the receiver unknown. An empty group has 0.
    const std::array<float, group_count>& group_shares() const { return group_shares_; }

    /// Empty for a light that is never chosen.
    std::optional<uint32_t> group_of(uint32_t source, uint32_t part) const;

    Choice choose_in(uint32_t group, const Anchor& receiver, float u) const {
        if (group >= lane_count) return choose_loose(loose_[group - lane_count], u);
        const auto [item, probability] = tree_.choose(group, receiver, u);
        Choice choice = tree_item(item);
        choice.probability = probability;
        return choice;
    }

    /// Its branches are the first groups.
    const LightTree& tree() const { return tree_; }
    Choice tree_item(uint32_t item) const {
        return {items_[item].light, 1, nullptr, items_[item].source, items_[item].part};
    }

    /// The chance that `choose_in` gives this one from its group.
    float probability_in_group(const Anchor& receiver, uint32_t source, uint32_t part) const;

private:
    friend class PackedLights;

    static constexpr uint32_t nowhere = ~0u;

    struct WeightedSource : Source {
        Distribution by_power;
        /// The place of each part in the tree; empty for a loose source.
        std::vector<uint32_t> items;
        /// Its place among the loose sources.
        uint32_t position = nowhere;
    };

    struct Item {
        const Light* light;
        uint32_t source;
        uint32_t part;
    };

    /// Sources outside the tree. Only more than eight of them share groups.
    struct LooseGroup {
        std::vector<uint32_t> sources;
        Distribution by_power;
    };

    void form_groups(const Bounds& world);
    SmallDistribution<lane_count>::Pick choose_group(const Anchor& receiver, float u) const;
    Choice choose_loose(const LooseGroup& group, float u) const;

    std::vector<WeightedSource> sources_;
    Distribution by_source_;
    LightTree tree_;
    std::vector<Item> items_;
    std::array<LooseGroup, lane_count> loose_;
    SmallDistribution<lane_count> by_loose_group_;
    float tree_share_ = 0;
    std::array<float, group_count> group_shares_{};
    std::optional<uint32_t> only_group_;
};

}  // namespace nacre
