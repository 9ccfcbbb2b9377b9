// Hashes and a small generator. Every random number in Nacre comes from a key, never from the clock or a thread.
#pragma once

#include "core/math/vector.h"

namespace nacre {

/// A bijection in which each input bit flips half of the output bits (Wellons's "lowbias32" constants). `Bits` is a
/// uint32_t, or a vector of them.
template <class Bits>
constexpr Bits mix_each(Bits x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

constexpr uint32_t mix_bits(uint32_t x) { return mix_each(x); }

namespace generic {

template <class Bits>
constexpr Bits combine_keys(Bits key, std::type_identity_t<Bits> other) {
    return mix_each(key + mix_each(other + 0x9e3779b9u));
}

template <class Bits>
constexpr auto bits_to_unit(Bits bits) {
    return to_real(bits >> 8) * 0x1p-24f;
}

}  // namespace generic

constexpr uint32_t combine_keys(uint32_t key, uint32_t other) { return generic::combine_keys(key, other); }

/// The leading 24 bits as a number in [0, 1).
constexpr float bits_to_unit(uint32_t bits) { return generic::bits_to_unit(bits); }

/// SplitMix64 (Steele, Lea and Flood 2014), for work that takes an unbounded count of numbers.
class Rng {
public:
    explicit constexpr Rng(uint64_t seed) : state_(seed) {}

    constexpr uint64_t bits() {
        state_ += 0x9e3779b97f4a7c15u;
        uint64_t x = state_;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
        x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
        return x ^ (x >> 31);
    }

    constexpr float uniform() { return bits_to_unit(static_cast<uint32_t>(bits() >> 32)); }

    constexpr Vec2 uniform_2d() {
        const uint64_t both = bits();
        return {bits_to_unit(static_cast<uint32_t>(both >> 32)), bits_to_unit(static_cast<uint32_t>(both))};
    }

private:
    uint64_t state_;
};

}  // namespace nacre
