#include "core/simd/packed_grid.h"

namespace nacre {

PackedGrid::PackedGrid(const GridDistribution& grid)
    : grid_(grid), rows_(grid.columns_.size()), columns_(grid.blocks_across_), cells_(sqr(grid.block_size_)) {
    rows_.add(grid.rows_, grid.columns_.size());
    for (size_t down = 0; down < grid.columns_.size(); ++down) {
        columns_.add(grid.columns_[down], grid.blocks_across_);
        for (int across = 0; across < grid.blocks_across_; ++across) {
            const auto [left, top, width, height, cells] = grid.block(across, static_cast<int>(down));
            if (cells != nullptr) cells_.add(*cells, static_cast<size_t>(width) * height);
        }
    }
}

inline PackedGrid::Block PackedGrid::block(Uints across, Uints down) const {
    const auto side = static_cast<float>(grid_.block_size_);
    const Vec2Pack corner{to_floats(across) * side, to_floats(down) * side};
    const Uints place = down * grid_.blocks_across_ + across;
    const Uints table = Uints::generate([&](uint32_t lane) { return grid_.table_of_[place[lane]]; });
    const Mask is_uneven = table != ~0u;
    return {corner,
            {min(static_cast<float>(grid_.width_) - corner.x, side),
             min(static_cast<float>(grid_.height_) - corner.y, side)},
            is_uneven,
            select(is_uneven, table, 0)};
}

PackedGrid::Point PackedGrid::sample(const Vec2Pack& u) const {
    const PickPack row = rows_.sample(0, u.y);
    const PickPack column = columns_.sample(row.index, u.x);
    const Vec2Pack left{column.remainder(u.x), row.remainder(u.y)};
    const auto [corner, size, is_uneven, table] = block(column.index, row.index);
    Vec2Pack within{left.x * size.x, left.y * size.y};
    Floats share = 1 / (size.x * size.y);
    if (is_uneven.any()) {
        const PickPack cell = cells_.sample(table, left.y);
        const Floats down = to_floats(truncate((to_floats(cell.index) + 0.5f) / size.x));
        within = {select(is_uneven, to_floats(cell.index) - down * size.x + left.x, within.x),
                  select(is_uneven, down + cell.remainder(left.y), within.y)};
        share = select(is_uneven, cell.probability(), share);
    }
    return {{corner.x + within.x, corner.y + within.y}, u, row.probability() * column.probability() * share};
}

PackedGrid::Point PackedGrid::find(const Vec2Pack& position) const {
    const Uints x = truncate(clamp(position.x, 0, static_cast<float>(grid_.width_ - 1)));
    const Uints y = truncate(clamp(position.y, 0, static_cast<float>(grid_.height_ - 1)));
    const auto shift = static_cast<uint32_t>(std::countr_zero(static_cast<unsigned>(grid_.block_size_)));
    const PickPack row = rows_.at(0, y >> shift);
    const PickPack column = columns_.at(row.index, x >> shift);
    const auto [corner, size, is_uneven, table] = block(column.index, row.index);
    Vec2Pack left{(position.x - corner.x) / size.x, (position.y - corner.y) / size.y};
    Floats share = 1 / (size.x * size.y);
    if (is_uneven.any()) {
        const PickPack cell =
            cells_.at(table, truncate((to_floats(y) - corner.y) * size.x + (to_floats(x) - corner.x)));
        left = {select(is_uneven, position.x - to_floats(x), left.x),
                select(is_uneven, cell.start + (position.y - to_floats(y)) * cell.probability(), left.y)};
        share = select(is_uneven, cell.probability(), share);
    }
    return {position,
            {column.start + left.x * column.probability(), row.start + left.y * row.probability()},
            row.probability() * column.probability() * share};
}

}  // namespace nacre
