// Burley 2020, "Practical Hash-based Owen Scrambling": every set is the first four dimensions of Sobol's sequence,
// under an Owen scramble and in an order of its own. Every prefix is well spread, and so is every aligned block of 2^k.
// The first sets' orders are chosen so that they are well spread together too; the later ones' are random.
#include <array>
#include <bit>
#include <vector>

#include "core/scene/registration.h"
#include "core/simd/sample_pack.h"

namespace nacre {
namespace {

/// A number for each of a set's dimensions.
using Digits = uint32_t __attribute__((vector_size(16)));

template <class Bits>
Bits reverse_bits(Bits x) {
    x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    if constexpr (std::is_same_v<Bits, Digits>) {
        using Bytes = uint8_t __attribute__((vector_size(16)));
        const auto bytes = std::bit_cast<Bytes>(x);
        return std::bit_cast<Digits>(
            __builtin_shufflevector(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
    } else if constexpr (std::is_same_v<Bits, Uints>) {
        return [&]<size_t... byte>(std::index_sequence<byte...>) {
            const auto bytes = std::bit_cast<Register<uint8_t>::Type>(x);
            return std::bit_cast<Uints>(__builtin_shufflevector(bytes, bytes, (byte ^ 3)...));
        }(std::make_index_sequence<sizeof x>());
    } else {
        return __builtin_bswap32(x);
    }
}

/// Flips each bit by a hash of the bits below it: an Owen scramble of a fraction whose first digit is the lowest bit.
/// The constants are from Vegdahl 2021, "Building a Better LK Hash".
template <class Bits>
Bits scramble(Bits x, Bits seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * ((seed >> 16) | 1);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

/// A matrix over GF(2), by its columns.
using Matrix = std::array<uint32_t, 32>;

uint32_t multiply(const Matrix& matrix, uint32_t vector) {
    uint32_t product = 0;
    for (; vector != 0; vector &= vector - 1) product ^= matrix[std::countr_zero(vector)];
    return product;
}

/// From a primitive polynomial, given with all its coefficients, and Joe and Kuo's first direction numbers.
Matrix generator(uint32_t polynomial, std::initializer_list<uint32_t> first_numbers) {
    const size_t degree = first_numbers.size();
    Matrix columns{};
    std::copy(first_numbers.begin(), first_numbers.end(), columns.begin());
    for (size_t column = degree; column < 32; ++column) {
        columns[column] = columns[column - degree];
        for (size_t lag = 1; lag <= degree; ++lag) {
            columns[column] ^= ((polynomial >> (degree - lag)) & 1) * (columns[column - lag] << lag);
        }
    }
    for (size_t column = 0; column < 32; ++column) columns[column] = reverse_bits(columns[column]) >> (31 - column);
    return columns;
}

/// The first columns of a triangular matrix for each set, which acts on the index. tools/sobol_orders.py finds them.
/// Against random orders they lower the variance at 128 samples by 1.05 to 1.35 times, and more beyond.
constexpr std::array<std::array<uint16_t, 14>, 9> best_orders{{
    {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192},
    {1, 2, 6, 9, 31, 61, 101, 241, 389, 1015, 1920, 2859, 5093, 14410},
    {1, 2, 6, 13, 20, 62, 79, 245, 422, 813, 1976, 2485, 4346, 8411},
    {1, 3, 5, 10, 31, 58, 100, 128, 289, 791, 1287, 3542, 6222, 9413},
    {1, 3, 4, 8, 30, 45, 100, 220, 398, 1009, 1024, 3054, 7259, 10798},
    {1, 2, 5, 10, 31, 53, 105, 140, 459, 616, 1866, 4036, 5574, 10433},
    {1, 2, 7, 14, 23, 48, 82, 189, 368, 635, 1043, 3170, 4177, 8554},
    {1, 2, 7, 9, 23, 55, 95, 203, 464, 622, 1228, 2180, 4485, 10892},
    {1, 3, 7, 8, 26, 45, 83, 133, 460, 627, 1537, 3764, 7151, 15700},
}};

/// The unscrambled points of one set, as the sum of a table entry for each byte of the index.
class Points {
public:
    explicit Points(uint32_t set) {
        const std::array dimensions{generator(0b11, {1}), generator(0b111, {1, 3}), generator(0b1011, {1, 3, 1})};
        Matrix order{};
        for (uint32_t column = 0; column < order.size(); ++column) {
            const uint32_t diagonal = 1u << column;
            order[column] = column < best_orders[set].size() ? best_orders[set][column]
                                                             : diagonal | (combine_keys(set, column) & (diagonal - 1));
        }
        for (uint32_t entry = 0; entry < table_.size(); ++entry) {
            const uint32_t index = multiply(order, (entry % 256) << (entry / 256 * 8));
            table_[entry].digits = Digits{index, multiply(dimensions[0], index), multiply(dimensions[1], index),
                                          multiply(dimensions[2], index)};
        }
    }

    /// The index must fit in this many bytes.
    template <uint32_t bytes = 4>
    Digits at(uint32_t index) const {
        Digits sum{};
#pragma GCC unroll 4
        for (uint32_t byte = 0; byte < bytes; ++byte) sum ^= table_[256 * byte + ((index >> (8 * byte)) & 255)].digits;
        return sum;
    }

private:
    struct Entry {
        Digits digits;
    };

    std::array<Entry, 1024> table_{};
};

/// For each dimension's seed: the hashes of consecutive numbers are alike enough to tie one dimension to another.
constexpr Digits spreaders{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f};

/// Which point of which table a sample takes, and how it is scrambled. `Bits` is one number or a pack.
template <class Bits>
struct Lookup {
    Bits seed;
    Bits table;
    Bits index;

    Lookup(Bits key, Bits sample, Bits set) : seed(generic::combine_keys(key, set)), table(set), index(sample) {
        using generic::any, generic::select;
        const auto is_shuffled = set >= static_cast<uint32_t>(best_orders.size());
        if (!any(is_shuffled)) return;
        table = select(is_shuffled, 0u, set);
        index = select(is_shuffled, reverse_bits(scramble(reverse_bits(sample), seed)), sample);
    }
};

/// Scrambles a point's digits, and gives them as a fraction of 2^32.
template <class Bits>
[[gnu::always_inline]] inline Bits randomize(Bits digits, Bits spread_seed) {
    return reverse_bits(scramble(digits, mix_each(spread_seed)));
}

class Sobol final : public Sampler, public DrawsPacks {
public:
    explicit Sobol(const Settings& settings) : Sampler(settings) {
        sets_.reserve(best_orders.size());
        for (uint32_t set = 0; set < best_orders.size(); ++set) sets_.emplace_back(set);
    }

    void draw(std::span<const SampleId> ids, uint32_t set, std::span<Sample4> samples) const override {
        using Integers = int32_t __attribute__((vector_size(16)));
        using Fractions = float __attribute__((vector_size(16)));
        size_t i = 0;
        for (; i + pack_size <= ids.size(); i += pack_size) {
            const auto [pair, third, fourth] =
                draw_pack({Uints::generate([&](uint32_t lane) { return ids[i + lane].key; }),
                           Uints::generate([&](uint32_t lane) { return ids[i + lane].index; })},
                          set);
            scatter_quads({pair.x, pair.y, third, fourth},
                          [&](uint32_t lane, Quad numbers) { samples[i + lane] = std::bit_cast<Sample4>(numbers); });
        }
        for (; i < ids.size(); ++i) {
            const auto [seed, table, index] = Lookup(ids[i].key, ids[i].index, set);
            const Digits bits = randomize(sets_[table].at(index), spreaders * seed);
            samples[i] = std::bit_cast<Sample4>(__builtin_convertvector(std::bit_cast<Integers>(bits >> 8), Fractions) *
                                                unit_roundoff);
        }
    }

    Sample4Pack draw_pack(const SampleIdPack& ids, Uints set) const override {
        const Lookup lookup(ids.key, ids.index, set);
        const auto points = [&]<uint32_t bytes>() __attribute__((always_inline)) {
            return gather_quads([&](uint32_t lane) __attribute__((always_inline)) {
                return std::bit_cast<Quad>(sets_[lookup.table[lane]].at<bytes>(lookup.index[lane]));
            });
        };
        const Columns digits = any(lookup.index > 0xffff) ? points.operator()<4>() : points.operator()<2>();
        const auto dimension = [&](int i) __attribute__((always_inline)) {
            return generic::bits_to_unit(randomize(bits_of(digits[i]), lookup.seed * spreaders[i]));
        };
        return {{dimension(0), dimension(1)}, dimension(2), dimension(3)};
    }

private:
    std::vector<Points> sets_;
};

const Registration<Sobol> registration("sobol", "Owen-scrambled Sobol points, good at every sample count");

}  // namespace
}  // namespace nacre
