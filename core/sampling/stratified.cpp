#include <bit>

#include "core/sampling/sampler.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

/// Where a random order of [0, count) sends `position`. A bijection on the next power of two is repeated until it
/// lands in range (cycle walking), and a final random shift makes every result equally likely.
uint32_t shuffle(uint32_t position, uint32_t count, uint32_t seed) {
    const uint32_t mask = std::bit_ceil(count) - 1;
    const int half = std::popcount(mask) / 2 + 1;
    do {
        for (uint32_t round = 0; round < 4; ++round) {
            const uint32_t key = mix_bits(seed + round);
            position = (position * (key | 1) + (key >> 16)) & mask;
            position ^= position >> half;
        }
    } while (position >= count);
    return (position + mix_bits(~seed) % count) % count;
}

/// Jittered sampling. The pair has one sample in each cell of a grid, and the other two numbers one in each of as many
/// strips. Samples beyond the first grid start new ones.
class Stratified final : public Sampler {
public:
    struct Settings : Sampler::Settings {
        int strata = 0;
        bool jitter = true;

        void declare(Parameters& parameters) {
            Sampler::Settings::declare(parameters);
            parameters.add(strata, "strata", "cells in one grid, at most; 0 takes sample_count", at_least(0));
            parameters.add(jitter, "jitter", "false puts each sample at the centre of its cell, which is biased");
        }
    };

    explicit Stratified(const Settings& settings) : Sampler(settings), jitter_(settings.jitter) {
        const auto wanted = static_cast<uint32_t>(settings.strata > 0 ? settings.strata : settings.sample_count);
        rows_ = static_cast<uint32_t>(std::sqrt(wanted));
        columns_ = wanted / rows_;
    }

    void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const override {
        const uint32_t cells = rows_ * columns_;
        for (size_t i = 0; i < ids.size(); ++i) {
            const uint32_t grid = combine_keys(combine_keys(ids[i].key, set), ids[i].index / cells);
            const auto stratum = [&](uint32_t order) {
                return shuffle(ids[i].index % cells, cells, combine_keys(grid, order));
            };
            Rng rng = ids[i].rng(~set);
            const auto within = [&](uint32_t strip, uint32_t strips) {
                const float offset = jitter_ ? rng.uniform() : 0.5f;
                return std::min((static_cast<float>(strip) + offset) / static_cast<float>(strips), almost_one);
            };
            const uint32_t cell = stratum(0);
            samples[i] = {{within(cell % columns_, columns_), within(cell / columns_, rows_)},
                          within(stratum(1), cells),
                          within(stratum(2), cells)};
        }
    }

    std::string_view biased_by() const override { return jitter_ ? "" : "samples without jitter"; }

private:
    uint32_t rows_;
    uint32_t columns_;
    bool jitter_;
};

const Registration<Stratified> registration("stratified", "a jittered grid in every pair of dimensions");

}  // namespace
}  // namespace nacre
