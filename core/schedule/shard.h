#pragma once

#include <cstdint>
#include <string>

namespace nacre {

/// The samples of each pixel that are rendered together.
struct SampleBlock {
    uint32_t first;
    uint32_t count;
};

/// The whole block that a sample falls in. Blocks end at 1, 2, 4, 8, 16 and then at every multiple of 16, whatever the
/// clock does. The first few give a whole picture early.
SampleBlock block_of(uint32_t sample);

/// One of several machines' share of the sample indices. The shards' first blocks together are the whole render's
/// first samples, their second blocks the next, and so on: merged, they are as well spread as one run's.
struct Shard {
    uint32_t index = 0;
    uint32_t count = 1;

    /// "K/N". Throws an InputError.
    static Shard parse(const std::string& text);
    std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }

    /// The index in the whole render of this shard's own sample.
    uint64_t sample_index(uint32_t own) const {
        const SampleBlock block = block_of(own);
        return uint64_t{block.first} * count + uint64_t{index} * block.count + (own - block.first);
    }

    /// How many of the whole render's first `samples` are this shard's.
    uint32_t share_of(uint32_t samples) const;

    friend bool operator==(const Shard&, const Shard&) = default;
};

}  // namespace nacre
