#include "core/film/film_layers.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nacre::compositing {

void Coverages::add(uint32_t id, double coverage) {
    size_t place = std::ranges::find(ids, id) - ids.begin();
    if (place == places) place = std::ranges::find(ids, 0u) - ids.begin();
    if (place == places) {
        place = std::ranges::min_element(sums) - sums.begin();
        sums[place] = 0;
    }
    ids[place] = id;
    sums[place] += coverage;
}

uint32_t murmur_hash3(std::string_view bytes) {
    uint32_t hash = 0;
    for (size_t first = 0; first < bytes.size(); first += 4) {
        const std::string_view block = bytes.substr(first, 4);
        uint32_t word = 0;
        std::memcpy(&word, block.data(), block.size());
        hash ^= std::rotl(word * 0xcc9e2d51u, 15) * 0x1b873593u;
        if (block.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64u;
    }
    hash ^= static_cast<uint32_t>(bytes.size());
    hash = (hash ^ (hash >> 16)) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
    return hash ^ (hash >> 16);
}

uint32_t cryptomatte_id(std::string_view name) {
    // The float must be neither subnormal, nor infinite, nor NaN.
    const uint32_t hash = murmur_hash3(name);
    const uint32_t exponent = (hash >> 23) & 255;
    return exponent == 0 || exponent == 255 ? hash ^ (1u << 23) : hash;
}

}  // namespace nacre::compositing
