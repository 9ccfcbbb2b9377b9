#include "core/schedule/shard.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

SampleBlock block_of(uint32_t sample) {
    const uint32_t size = std::clamp(std::bit_floor(sample), 1u, 16u);
    return {sample / size * size, size};
}

Shard Shard::parse(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, "/ ");
    const double index = parts.size() == 2 ? to_number(parts[0]).value_or(-1) : -1;
    const double count = parts.size() == 2 ? to_number(parts[1]).value_or(-1) : -1;
    if (!(index >= 0 && index < count && count <= 65536) || index != std::floor(index) || count != std::floor(count)) {
        throw InputError("'" + text + "' should be K/N, with K from 0 to N - 1 and N at most 65536");
    }
    return {static_cast<uint32_t>(index), static_cast<uint32_t>(count)};
}

uint32_t Shard::share_of(uint32_t samples) const {
    // Indices rise with the shard's own count, so bisection finds the first that is too high.
    uint32_t low = 0;
    for (uint32_t high = samples; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (sample_index(middle) < samples) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

}  // namespace nacre
