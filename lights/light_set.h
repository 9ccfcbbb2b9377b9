#pragma once

#include <span>
#include <vector>

#include "core/sampling/distribution.h"
#include "lights/light.h"
#include "lights/moving_light.h"

namespace nacre {

/// Chooses among a scene's lights. A source is what the scene calls an emitter, and its parts are Lights: one, or one
/// for each triangle of a mesh.
class LightSet {
public:
    using Source = std::vector<const Light*>;

    struct Choice {
        const Light* light;
        float probability;
        /// Null for a light at rest.
        const Motion* motion;
        uint32_t source;
        uint32_t part;

        std::optional<LightSample> sample(const Vec3& from, Vec2 u, float time) const {
            return motion == nullptr ? light->sample(from, u) : sample_moving(*light, motion->at(time), from, u);
        }
    };

    LightSet() = default;
    LightSet(std::vector<Source> sources, const Bounds& world);

    size_t source_count() const { return sources_.size(); }
    std::span<const Light* const> parts(size_t source) const { return sources_[source].parts; }
    bool is_dark() const { return by_source_.total() == 0; }
    /// If not, it is black, or is left to be found by chance.
    bool is_sampled(size_t source) const { return sources_[source].by_power.total() > 0; }

    const Motion* motion(size_t source) const { return sources_[source].motion; }
    void set_motion(size_t source, const Motion& motion) { sources_[source].motion = &motion; }

    /// Of all the lights, to light `receiver`. The set must not be dark.
    Choice choose(const Anchor& /*receiver*/, float source_sample, float part_sample) const {
        return choose_by_power(source_sample, part_sample);
    }

    /// With which `choose` gives this one.
    float probability(const Anchor& /*receiver*/, uint32_t source, uint32_t part) const {
        return probability_by_power(source, part);
    }

    /// Of all the lights, to start a path.
    Choice choose_by_power(float source_sample, float part_sample) const {
        const auto source = by_source_.sample(source_sample);
        Choice choice = choose_part(source.index, part_sample);
        choice.probability *= source.probability;
        return choice;
    }

    float probability_by_power(uint32_t source, uint32_t part) const {
        return by_source_.probability(source) * sources_[source].by_power.probability(part);
    }

    /// Of one source's parts.
    Choice choose_part(size_t source, float u) const {
        const auto& [parts, by_power, motion] = sources_[source];
        if (parts.size() == 1) return {parts[0], 1, motion, static_cast<uint32_t>(source), 0};
        const auto part = by_power.sample(u);
        return {parts[part.index], part.probability, motion, static_cast<uint32_t>(source), part.index};
    }

private:
    struct WeightedSource {
        Source parts;
        Distribution by_power;
        const Motion* motion = nullptr;
    };

    std::vector<WeightedSource> sources_;
    Distribution by_source_;
};

}  // namespace nacre
