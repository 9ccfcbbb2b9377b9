#include "core/sampling/grid_distribution.h"

#include <bit>
#include <numeric>

namespace nacre {

GridDistribution::GridDistribution(int width, int height, const std::function<float(int, int)>& weight)
    : width_(width),
      height_(height),
      block_size_(static_cast<int>(std::bit_ceil(static_cast<unsigned>(width + 511) / 512))),
      blocks_across_((width + block_size_ - 1) / block_size_) {
    std::vector<float> row_weights;
    std::vector<float> block_weights(blocks_across_);
    std::vector<float> cells;
    for (int down = 0; down * block_size_ < height; ++down) {
        for (int across = 0; across < blocks_across_; ++across) {
            table_of_.push_back(-1);
            const Block here = block(across, down);
            cells.clear();
            for (int row = here.top; row < here.top + here.height; ++row) {
                for (int column = here.left; column < here.left + here.width; ++column)
                    cells.push_back(weight(column, row));
            }
            block_weights[across] = std::accumulate(cells.begin(), cells.end(), 0.f);
            if (std::ranges::max(cells) * static_cast<float>(cells.size()) <= 1.5f * block_weights[across]) continue;
            table_of_.back() = static_cast<int>(uneven_.size());
            uneven_.emplace_back(cells);
        }
        row_weights.push_back(static_cast<float>(columns_.emplace_back(block_weights).total()));
    }
    rows_ = Distribution(row_weights);
}

GridDistribution::Block GridDistribution::block(int across, int down) const {
    const int left = across * block_size_;
    const int top = down * block_size_;
    const int table = table_of_[down * blocks_across_ + across];
    return {left, top, std::min(block_size_, width_ - left), std::min(block_size_, height_ - top),
            table < 0 ? nullptr : &uneven_[table]};
}

GridDistribution::Pick GridDistribution::sample(Vec2 u) const {
    const auto row = rows_.sample(u.y);
    const auto column = columns_[row.index].sample(u.x);
    const auto point = [](auto x, auto y) { return Vec2{static_cast<float>(x), static_cast<float>(y)}; };
    const float chance = row.probability * column.probability;
    if (block_size_ == 1) return {point(column.index, row.index) + Vec2{column.remainder, row.remainder}, chance};
    const auto [left, top, width, height, cells] = block(static_cast<int>(column.index), static_cast<int>(row.index));
    if (cells == nullptr) {
        const Vec2 size = point(width, height);
        return {point(left, top) + Vec2{column.remainder * size.x, row.remainder * size.y}, chance / (size.x * size.y)};
    }
    const auto cell = cells->sample(row.remainder);
    const int index = static_cast<int>(cell.index);
    return {point(left + index % width, top + index / width) + Vec2{column.remainder, cell.remainder},
            chance * cell.probability};
}

float GridDistribution::probability(int column, int row) const {
    if (block_size_ == 1) return rows_.probability(row) * columns_[row].probability(column);
    const int across = block_of(column);
    const int down = block_of(row);
    const auto [left, top, width, height, cells] = block(across, down);
    return rows_.probability(down) * columns_[down].probability(across) *
           (cells == nullptr ? 1 / static_cast<float>(width * height)
                             : cells->probability((row - top) * width + column - left));
}

}  // namespace nacre
