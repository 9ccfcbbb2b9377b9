#include "core/sampling/grid_distribution.h"

#include <bit>
#include <numeric>

#include "core/sampling/grid_warp.h"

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
            cells.clear();
            for (int row = down * block_size_; row < std::min((down + 1) * block_size_, height); ++row) {
                for (int column = across * block_size_; column < std::min((across + 1) * block_size_, width); ++column)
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

struct GridDistribution::Tables {
    struct Choice {
        uint32_t index;
        float start;
        float chance;

        float probability() const { return chance; }
        float remainder(float u) const { return reuse_sample(u, start, chance); }
    };

    struct Family {
        const Distribution* tables;

        Choice sample(uint32_t table, float u) const { return at(table, tables[table].sample(u).index); }
        Choice at(uint32_t table, uint32_t index) const {
            return {index, tables[table].start(index), tables[table].probability(index)};
        }
    };

    explicit Tables(const GridDistribution& grid)
        : rows{&grid.rows_},
          columns{grid.columns_.data()},
          cells{grid.uneven_.data()},
          warp{*this, grid.width_, grid.height_, grid.block_size_, grid.blocks_across_, grid.table_of_.data()} {}

    Family rows;
    Family columns;
    Family cells;
    generic::GridWarp<float, Tables> warp;
};

GridDistribution::Pick GridDistribution::sample(Vec2 u) const {
    const auto point = Tables(*this).warp.sample(u);
    return {point.position, point.probability};
}

float GridDistribution::probability(int column, int row) const {
    return Tables(*this).warp.find({static_cast<float>(column), static_cast<float>(row)}).probability;
}

}  // namespace nacre
