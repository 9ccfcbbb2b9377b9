#pragma once

#include "core/sampling/grid_distribution.h"
#include "core/simd/search.h"

namespace nacre {

/// A GridDistribution for packs, with the same map from numbers to points. The grid must outlive it.
class PackedGrid {
public:
    struct Point {
        /// In cells.
        Vec2Pack position;
        /// From which `sample` gives it.
        Vec2Pack numbers;
        /// Of the cell that it is in.
        Floats probability;
    };

    explicit PackedGrid(const GridDistribution& grid);

    Point sample(const Vec2Pack& u) const;
    Point find(const Vec2Pack& position) const;

private:
    struct Block {
        Vec2Pack corner;
        Vec2Pack size;
        Mask is_uneven;
        /// 0 where it is even.
        Uints table;
    };

    Block block(Uints across, Uints down) const;

    const GridDistribution& grid_;
    SearchTrees rows_;
    SearchTrees columns_;
    SearchTrees cells_;
};

}  // namespace nacre
