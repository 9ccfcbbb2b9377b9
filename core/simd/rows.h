#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "core/simd/vectors.h"

// Between packs and memory that holds one path's numbers together. Transposing them four at a time takes a third as
// long as gathering each.

namespace nacre {

using Quad = float __attribute__((vector_size(16)));
using Columns = std::array<Floats, 4>;

inline Quad quad_at(const void* address) {
    Quad quad;
    std::memcpy(&quad, address, sizeof quad);
    return quad;
}

/// Of each 4 x 4 block.
[[gnu::always_inline]] inline Columns transposed(const Columns& in) {
#ifdef __AVX2__
    const auto low = [](auto a, auto b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); };
    const auto high = [](auto a, auto b) { return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15); };
#else
    const auto low = [](auto a, auto b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
    const auto high = [](auto a, auto b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
#endif
    const Floats::Raw a = low(in[0].raw, in[2].raw);
    const Floats::Raw b = low(in[1].raw, in[3].raw);
    const Floats::Raw c = high(in[0].raw, in[2].raw);
    const Floats::Raw d = high(in[1].raw, in[3].raw);
    return {Floats(low(a, b)), Floats(high(a, b)), Floats(low(c, d)), Floats(high(c, d))};
}

/// From the Quad that `quad_of` gives for each lane.
template <class QuadOf>
[[gnu::always_inline]] inline Columns gather_quads(QuadOf quad_of) {
#ifdef __AVX2__
    const auto row = [&](uint32_t lane) { return Floats(_mm256_set_m128(quad_of(lane + 4), quad_of(lane))); };
#else
    const auto row = [&](uint32_t lane) { return Floats(quad_of(lane)); };
#endif
    return transposed({row(0), row(1), row(2), row(3)});
}

/// Calls `take(lane, quad)` for each lane, in order.
template <class Take>
[[gnu::always_inline]] inline void scatter_quads(const Columns& columns, Take take) {
    const Columns rows = transposed(columns);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; ++i) take(i, __builtin_shufflevector(rows[i].raw, rows[i].raw, 0, 1, 2, 3));
#ifdef __AVX2__
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; ++i) take(i + 4, __builtin_shufflevector(rows[i].raw, rows[i].raw, 4, 5, 6, 7));
#endif
}

template <class SpectrumOf>
[[gnu::always_inline]] inline SpectrumPack gather_spectra(SpectrumOf spectrum_of) {
    const Columns columns = gather_quads([&](uint32_t lane) { return std::bit_cast<Quad>(spectrum_of(lane)); });
    return {columns[0], columns[1], columns[2]};
}

/// Adds each lane to its slot, in order.
inline void add_to(std::span<Spectrum> sums, Uints slots, const SpectrumPack& values) {
    scatter_quads({values.red, values.green, values.blue, values.blue},
                  [&](uint32_t lane, Quad value) { sums[slots[lane]] += std::bit_cast<Spectrum>(value); });
}

/// Which of the pack that starts at `first` lie before `count`.
inline Mask lanes_before(size_t first, size_t count) {
    return lane_numbers() < static_cast<uint32_t>(std::min<size_t>(count - first, pack_size));
}

/// A growing list of single lanes of `Packed`, which is a struct of packs and masks alone.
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
        std::array<Row*, pack_size> places{};
        const uint32_t bits = kept.bits();
        size_t size = size_;
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < pack_size; ++lane) {
            places[lane] = &rows_[size];
            size += (bits >> lane) & 1;
        }
        size_ = size;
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

    /// Of a pack whose lanes are all alike.
    void append_one(const Packed& packed) { append(packed, lane_numbers() == 0); }

    [[gnu::always_inline]] void gather(Uints index, Packed& packed) const {
        std::array<const Row*, pack_size> rows{};
#pragma GCC unroll 8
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

    /// The indices of the pack that starts at `first`. Past the end, the last repeats.
    Uints run_from(size_t first) const {
        return min(lane_numbers() + static_cast<uint32_t>(first), static_cast<uint32_t>(size_ - 1));
    }

private:
    static constexpr size_t fields = sizeof(Packed) / sizeof(Floats);
    static constexpr size_t quads = (fields + 3) / 4;

    struct Row {
        std::array<Quad, quads> values;
    };

    std::vector<Row> rows_;
    size_t size_ = 0;
};

}  // namespace nacre
