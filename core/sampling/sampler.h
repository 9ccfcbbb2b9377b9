#pragma once

#include <span>

#include "core/sampling/rng.h"
#include "core/scene/parameters.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// Names one camera sample.
struct SampleId {
    /// A hash of the pixel and the seed.
    uint32_t key;
    uint32_t index;

    /// Unstratified numbers for this sample. Different streams are independent.
    Rng rng(uint32_t stream) const { return Rng((uint64_t{combine_keys(key, ~stream)} << 32) | index); }
};

/// Four numbers in [0, 1) that are stratified together. The pair is stratified best, so it suits a position.
struct Sample4 {
    Vec2 pair;
    float third;
    float fourth;
};

/// A pure function of a sample's id and of a set: the number of a group of four dimensions. Sets are independent.
class Sampler : public SceneObject {
public:
    static constexpr std::string_view kind = "sampler";

    struct Settings {
        int sample_count = 4;
        int seed = 0;

        void declare(Parameters& parameters) {
            parameters.add(sample_count, "sample_count", "samples a pixel", at_least(1));
            parameters.add(seed, "seed", "picks one of many independent renders", at_least(0));
        }
    };

    explicit Sampler(const Settings& settings) : settings_(settings) {}

    /// Draws one set for a whole wave.
    virtual void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const = 0;

    /// What biases its pictures, in a few words; empty if nothing does.
    virtual std::string_view biased_by() const { return ""; }

    Sample4 draw_one(SampleId id, uint32_t set) const {
        Sample4 sample{};
        draw({&id, 1}, set, {&sample, 1});
        return sample;
    }

    uint32_t key_of_pixel(int x, int y) const {
        const uint32_t pixel = (static_cast<uint32_t>(y) << 16) | static_cast<uint32_t>(x);
        return combine_keys(mix_bits(pixel), static_cast<uint32_t>(settings_.seed));
    }

    const Settings& settings() const { return settings_; }

private:
    Settings settings_;
};

}  // namespace nacre
