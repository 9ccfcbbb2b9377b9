// Burley 2020, "Practical Hash-based Owen Scrambling": every set is the first four dimensions of Sobol's sequence,
// under an Owen scramble and an order of its own. Every prefix is well spread, and so is every aligned block of 2^k.
#include <array>

#include "core/sampling/sampler.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

constexpr uint32_t reverse_bits(uint32_t x) {
    x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    return __builtin_bswap32(x);
}

/// Flips each bit by a hash of the bits below it: an Owen scramble of a fraction whose first digit is the lowest bit.
/// The constants are from Vegdahl 2021, "Building a Better LK Hash".
constexpr uint32_t scramble(uint32_t x, uint32_t seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * ((seed >> 16) | 1);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

/// A generator matrix by diagonals: bit d of entry k says whether digit d takes bit d + k of the index.
using Diagonals = std::array<uint32_t, 32>;

/// From a primitive polynomial, given with all its coefficients, and Joe and Kuo's first direction numbers.
constexpr Diagonals generator(uint32_t polynomial, std::initializer_list<uint32_t> first_numbers) {
    const size_t degree = first_numbers.size();
    std::array<uint32_t, 32> numbers{};
    std::copy(first_numbers.begin(), first_numbers.end(), numbers.begin());
    for (size_t column = degree; column < 32; ++column) {
        numbers[column] = numbers[column - degree];
        for (size_t lag = 1; lag <= degree; ++lag) {
            numbers[column] ^= ((polynomial >> (degree - lag)) & 1) * (numbers[column - lag] << lag);
        }
    }
    Diagonals diagonals{};
    for (size_t column = 0; column < 32; ++column) {
        for (size_t k = 0; k <= column; ++k) diagonals[k] |= ((numbers[column] >> k) & 1) << (column - k);
    }
    return diagonals;
}

constexpr Diagonals third_dimension = generator(0b111, {1, 3});
constexpr Diagonals fourth_dimension = generator(0b1011, {1, 3, 1});

[[gnu::always_inline]] inline uint32_t multiply(const Diagonals& matrix, uint32_t index) {
    uint32_t digits = 0;
#pragma GCC unroll 32
    for (uint32_t k = 0; k < 32; ++k) digits ^= (index >> k) & matrix[k];
    return digits;
}

/// The second dimension's matrix is Pascal's triangle modulo 2, which factors into five steps.
constexpr uint32_t multiply_by_pascal(uint32_t x) {
    x ^= (x >> 1) & 0x55555555u;
    x ^= (x >> 2) & 0x33333333u;
    x ^= (x >> 4) & 0x0f0f0f0fu;
    x ^= (x >> 8) & 0x00ff00ffu;
    return x ^ (x >> 16);
}

constexpr float scrambled_fraction(uint32_t digits, uint32_t seed) {
    return bits_to_unit(reverse_bits(scramble(digits, mix_bits(seed))));
}

class Sobol final : public Sampler {
public:
    using Sampler::Sampler;

    void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const override {
        for (size_t i = 0; i < ids.size(); ++i) {
            const uint32_t seed = combine_keys(ids[i].key, set);
            const uint32_t index = reverse_bits(scramble(reverse_bits(ids[i].index), seed));
            samples[i].pair.x = scrambled_fraction(index, seed + 1);
            samples[i].pair.y = scrambled_fraction(multiply_by_pascal(index), seed + 2);
            samples[i].third = scrambled_fraction(multiply(third_dimension, index), seed + 3);
            samples[i].fourth = scrambled_fraction(multiply(fourth_dimension, index), seed + 4);
        }
    }
};

const Registration<Sobol> registration("sobol", "Owen-scrambled Sobol points, good at every sample count");

}  // namespace
}  // namespace nacre
