#pragma once

#include <span>
#include <vector>

#include "core/sampling/distribution.h"
#include "lights/light.h"

namespace nacre {

/// Chooses among a scene's lights. A source is what the scene calls an emitter, and its parts are Lights: one, or one
/// for each triangle of a mesh.
class LightSet {
public:
    using Source = std::vector<const Light*>;

    struct Choice {
        const Light* light;
        float probability;
    };

    LightSet() = default;
    LightSet(std::vector<Source> sources, const Bounds& world);

    size_t source_count() const { return sources_.size(); }
    std::span<const Light* const> parts(size_t source) const { return sources_[source].parts; }
    bool is_dark() const { return by_source_.total() == 0; }

    /// Of all the lights, to light `receiver`. The set must not be dark.
    Choice choose(const Anchor& /*receiver*/, float source_sample, float part_sample) const {
        const auto source = by_source_.sample(source_sample);
        const Choice part = choose_part(source.index, part_sample);
        return {part.light, source.probability * part.probability};
    }

    /// With which `choose` gives this one.
    float probability(const Anchor& /*receiver*/, uint32_t source, uint32_t part) const {
        return by_source_.probability(source) * sources_[source].by_power.probability(part);
    }

    /// Of one source's parts.
    Choice choose_part(size_t source, float u) const {
        const auto& [parts, by_power] = sources_[source];
        if (parts.size() == 1) return {parts[0], 1};
        const auto part = by_power.sample(u);
        return {parts[part.index], part.probability};
    }

private:
    struct WeightedSource {
        Source parts;
        Distribution by_power;
    };

    std::vector<WeightedSource> sources_;
    Distribution by_source_;
};

}  // namespace nacre
