// GridDistribution's map from numbers to points, and its inverse, for one point or a pack.
#pragma once

#include "core/sampling/warp.h"

namespace nacre::generic {

template <class Real>
struct GridPoint {
    /// It is counted in cells.
    Pair<Real> position;
    /// Sampling gives the point from these.
    Pair<Real> numbers;
    /// The chance of the cell that it is in.
    Real probability;
};

/// `Tables` has three families of distributions: `rows`, `columns` and `cells`. Each picks from a table, by `sample`,
/// or looks a choice up in one, by `at`.
template <class Real, class Tables>
struct GridWarp {
    static constexpr uint32_t no_table = ~0u;

    const Tables& tables;
    int width;
    int height;
    int block_size;
    int blocks_across;
    const int* table_of_block;

    GridPoint<Real> sample(const Pair<Real>& u) const {
        const auto row = tables.rows.sample(0, u.y);
        const auto column = tables.columns.sample(row.index, u.x);
        const Pair<Real> left{column.remainder(u.x), row.remainder(u.y)};
        const auto [corner, size, is_uneven, table] = block(column.index, row.index);
        Pair<Real> within{left.x * size.x, left.y * size.y};
        Real share = 1 / (size.x * size.y);
        if (any(is_uneven)) {
            const auto cell = tables.cells.sample(table, left.y);
            const Real down = floor((to_real(cell.index) + 0.5f) / size.x);
            within =
                select(is_uneven,
                       Pair<Real>{to_real(cell.index) - down * size.x + left.x, down + cell.remainder(left.y)}, within);
            share = select(is_uneven, cell.probability(), share);
        }
        return {corner + within, u, row.probability() * column.probability() * share};
    }

    GridPoint<Real> find(const Pair<Real>& position) const {
        const Index<Real> x = to_index(clamp(position.x, 0, static_cast<float>(width - 1)));
        const Index<Real> y = to_index(clamp(position.y, 0, static_cast<float>(height - 1)));
        const auto shift = static_cast<uint32_t>(std::countr_zero(static_cast<unsigned>(block_size)));
        const auto row = tables.rows.at(0, y >> shift);
        const auto column = tables.columns.at(row.index, x >> shift);
        const auto [corner, size, is_uneven, table] = block(column.index, row.index);
        Pair<Real> left{(position.x - corner.x) / size.x, (position.y - corner.y) / size.y};
        Real share = 1 / (size.x * size.y);
        if (any(is_uneven)) {
            const auto cell =
                tables.cells.at(table, to_index((to_real(y) - corner.y) * size.x + (to_real(x) - corner.x)));
            left = select(
                is_uneven,
                Pair<Real>{position.x - to_real(x), cell.start + (position.y - to_real(y)) * cell.probability()}, left);
            share = select(is_uneven, cell.probability(), share);
        }
        return {position,
                {column.start + left.x * column.probability(), row.start + left.y * row.probability()},
                row.probability() * column.probability() * share};
    }

    struct Block {
        Pair<Real> corner;
        Pair<Real> size;
        Bool<Real> is_uneven;
        /// It is 0 where the cells are equally likely.
        Index<Real> table;
    };

    [[gnu::always_inline]] Block block(Index<Real> across, Index<Real> down) const {
        if (block_size == 1) return {{to_real(across), to_real(down)}, {1, 1}, false, 0};
        const auto side = static_cast<float>(block_size);
        const Pair<Real> corner{to_real(across) * side, to_real(down) * side};
        const Index<Real> table = look_up(down * blocks_across + across,
                                          [&](uint32_t place) { return static_cast<uint32_t>(table_of_block[place]); });
        const Bool<Real> is_uneven = table != no_table;
        return {corner,
                {min(static_cast<float>(width) - corner.x, side), min(static_cast<float>(height) - corner.y, side)},
                is_uneven,
                select(is_uneven, table, 0u)};
    }
};

}  // namespace nacre::generic
