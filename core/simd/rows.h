#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "core/simd/vectors.h"

// These move numbers between packs and memory that holds one path's numbers together. Transposing them four at a time
// takes a third as long as gathering each.

namespace nacre {

using Quad = float __attribute__((vector_size(16)));
using Columns = std::array<Floats, 4>;

inline Quad quad_at(const void* address) {
    Quad quad;
    std::memcpy(&quad, address, sizeof quad);
    return quad;
}

/// Transposes each 4 x 4 block.
[[gnu::always_inline]] inline Columns transposed(const Columns& in) {
    // Within each block, this interleaves the two operands' elements from `first` on.
    const auto interleave = []<size_t first, size_t... lane>(Floats a, Floats b, std::index_sequence<lane...>) {
        return Floats(
            __builtin_shufflevector(a.raw, b.raw, (lane / 4 * 4 + first + lane % 4 / 2 + lane % 2 * pack_size)...));
    };
    const auto low = [&](Floats a, Floats b) {
        return interleave.template operator()<0>(a, b, std::make_index_sequence<pack_size>());
    };
    const auto high = [&](Floats a, Floats b) {
        return interleave.template operator()<2>(a, b, std::make_index_sequence<pack_size>());
    };
    const Floats a = low(in[0], in[2]);
    const Floats b = low(in[1], in[3]);
    const Floats c = high(in[0], in[2]);
    const Floats d = high(in[1], in[3]);
    return {low(a, b), high(a, b), low(c, d), high(c, d)};
}

/// Makes four packs from the Quad that `quad_of` gives for each lane.
template <class QuadOf>
[[gnu::always_inline]] inline Columns gather_quads(QuadOf quad_of) {
    const auto row = [&](uint32_t lane) __attribute__((always_inline)) {
#if NACRE_LANES == 16
        const __m512 two = _mm512_insertf32x4(_mm512_castps128_ps512(quad_of(lane)), quad_of(lane + 4), 1);
        return Floats(_mm512_insertf32x4(_mm512_insertf32x4(two, quad_of(lane + 8), 2), quad_of(lane + 12), 3));
#elif NACRE_LANES == 8
        return Floats(_mm256_set_m128(quad_of(lane + 4), quad_of(lane)));
#else
        return Floats(quad_of(lane));
#endif
    };
    return transposed({row(0), row(1), row(2), row(3)});
}

/// Calls `take(lane, quad)` for each lane, in order.
template <class Take>
[[gnu::always_inline]] inline void scatter_quads(const Columns& columns, Take take) {
    const Columns rows = transposed(columns);
    const auto take_block = [&]<uint32_t first>() __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; ++i)
            take(first + i, __builtin_shufflevector(rows[i].raw, rows[i].raw, first, first + 1, first + 2, first + 3));
    };
    take_block.template operator()<0>();
#if NACRE_LANES >= 8
    take_block.template operator()<4>();
#endif
#if NACRE_LANES == 16
    take_block.template operator()<8>();
    take_block.template operator()<12>();
#endif
}

template <class SpectrumOf>
[[gnu::always_inline]] inline SpectrumPack gather_spectra(SpectrumOf spectrum_of) {
    const Columns columns = gather_quads([&](uint32_t lane) { return std::bit_cast<Quad>(spectrum_of(lane)); });
    return {columns[0], columns[1], columns[2]};
}

template <class Function>
[[gnu::always_inline]] inline SpectrumPack look_up_color(Uints index, Function function) {
    return gather_spectra([&](uint32_t lane) __attribute__((always_inline)) { return function(index[lane]); });
}

/// Adds each lane to its slot, in order.
inline void add_to(std::span<Spectrum> sums, Uints slots, const SpectrumPack& values) {
    scatter_quads({values.red, values.green, values.blue, values.blue},
                  [&](uint32_t lane, Quad value) { sums[slots[lane]] += std::bit_cast<Spectrum>(value); });
}

/// Tells which lanes of the pack that starts at `first` lie before `count`.
inline Mask lanes_before(size_t first, size_t count) {
    return lane_numbers() < static_cast<uint32_t>(std::min<size_t>(count - first, pack_size));
}

/// The indices of the pack that starts at `first`, in a list of `count`. Past the end, the last repeats.
inline Uints indices_from(size_t first, size_t count) {
    return min(lane_numbers() + static_cast<uint32_t>(first), static_cast<uint32_t>(count - 1));
}

/// Reads those entries of a list that `indices_from` names.
inline Uints entries_from(std::span<const uint32_t> list, size_t first) {
    if (first + pack_size > list.size())
        return look_up(indices_from(first, list.size()), [&](uint32_t i) { return list[i]; });
    Uints entries;
    std::memcpy(&entries.raw, &list[first], sizeof entries);
    return entries;
}

/// A growing list of single lanes of `Packed`, which is a struct of Floats and Uints alone.
template <class Packed>
class Rows {
public:
    size_t size() const { return size_; }
    void clear() { size_ = 0; }

    /// Keeps the lanes of `kept`, in order.
    [[gnu::always_inline]] void append(const Packed& packed, Mask kept) {
        if (rows_.size() < size_ + pack_size) [[unlikely]]
            rows_.resize(2 * size_ + pack_size);
        // A lane that is dropped is written too, and the next one writes over it.
        std::array<Row*, pack_size> places;
        const uint32_t bits = kept.bits();
        Row* const end = &rows_[size_];
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < pack_size; ++lane) places[lane] = end + std::popcount(bits & ((1u << lane) - 1));
        size_ += std::popcount(bits);
#pragma GCC unroll 16
        for (size_t quad = 0; quad < quads; ++quad) {
            const auto field = [&](size_t i) {
                Floats value;
                std::memcpy(&value.raw,
                            reinterpret_cast<const char*>(&packed) + std::min(4 * quad + i, fields - 1) * sizeof value,
                            sizeof value);
                return value;
            };
            scatter_quads({field(0), field(1), field(2), field(3)},
                          [&](uint32_t lane, Quad value) { places[lane]->values[quad] = value; });
        }
    }

    /// Keeps the first lane alone.
    void append_one(const Packed& packed) { append(packed, lane_numbers() == 0); }

    [[gnu::always_inline]] void gather(Uints index, Packed& packed) const {
        std::array<const Row*, pack_size> rows;
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < pack_size; ++lane) rows[lane] = &rows_[index[lane]];
#pragma GCC unroll 16
        for (size_t quad = 0; quad < quads; ++quad) {
            const Columns columns = gather_quads([&](uint32_t lane) { return rows[lane]->values[quad]; });
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; ++i) {
                if (4 * quad + i < fields)
                    std::memcpy(reinterpret_cast<char*>(&packed) + (4 * quad + i) * sizeof(Floats), &columns[i].raw,
                                sizeof(Floats));
            }
        }
    }

    [[gnu::always_inline]] Packed operator[](Uints index) const {
        Packed packed;
        gather(index, packed);
        return packed;
    }

private:
    static_assert(std::is_trivially_copyable_v<Packed> && sizeof(Packed) % sizeof(Floats) == 0 &&
                  alignof(Packed) == alignof(Floats));

    static constexpr size_t fields = sizeof(Packed) / sizeof(Floats);
    static constexpr size_t quads = (fields + 3) / 4;

    struct Row {
        std::array<Quad, quads> values;
    };

    std::vector<Row> rows_;
    size_t size_ = 0;
};

}  // namespace nacre
