#pragma once

#include "core/sampling/grid_distribution.h"
#include "core/sampling/grid_warp.h"
#include "core/simd/search.h"

namespace nacre {

/// A GridDistribution's tables as trees that packs can search. The grid must outlive it.
class PackedGrid {
public:
    explicit PackedGrid(const GridDistribution& grid);

    generic::GridPoint<Floats> sample(const Vec2Pack& u) const;
    generic::GridPoint<Floats> find(const Vec2Pack& position) const;

private:
    struct Tables {
        SearchTrees rows;
        SearchTrees columns;
        SearchTrees cells;
    };

    generic::GridWarp<Floats, Tables> warp() const {
        return {tables_, grid_.width_, grid_.height_, grid_.block_size_, grid_.blocks_across_, grid_.table_of_.data()};
    }

    const GridDistribution& grid_;
    Tables tables_;
};

}  // namespace nacre
