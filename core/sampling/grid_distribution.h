#pragma once

#include <bit>
#include <functional>
#include <vector>

#include "core/math/vector.h"
#include "core/sampling/distribution.h"

namespace nacre {

/// Picks a point of a large grid of weighted cells. A table over all the cells would miss the cache twice at every
/// sample, so the table is over blocks of them, and only a block with a bright spot has a table of its own.
class GridDistribution {
public:
    struct Pick {
        /// The unit is a cell.
        Vec2 point;
        /// Of the cell that it is in.
        float probability;
    };

    GridDistribution() = default;
    GridDistribution(int width, int height, const std::function<float(int column, int row)>& weight);

    Pick sample(Vec2 u) const;
    float probability(int column, int row) const;
    double total() const { return rows_.total(); }

private:
    friend class PackedGrid;

    struct Tables;

    int width_ = 0;
    int height_ = 0;
    /// A power of two.
    int block_size_ = 1;
    int blocks_across_ = 0;
    Distribution rows_;
    std::vector<Distribution> columns_;
    /// Each block has its place in `uneven_` here, or -1.
    std::vector<int> table_of_;
    std::vector<Distribution> uneven_;
};

}  // namespace nacre
