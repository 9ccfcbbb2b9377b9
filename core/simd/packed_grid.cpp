#include "core/simd/packed_grid.h"

namespace nacre {

PackedGrid::PackedGrid(const GridDistribution& grid)
    : grid_(grid),
      tables_{SearchTrees(grid.columns_.size()), SearchTrees(grid.blocks_across_), SearchTrees(sqr(grid.block_size_))} {
    tables_.rows.add(grid.rows_);
    for (const Distribution& columns : grid.columns_) tables_.columns.add(columns);
    for (const Distribution& cells : grid.uneven_) tables_.cells.add(cells);
}

generic::GridPoint<Floats> PackedGrid::sample(const Vec2Pack& u) const { return warp().sample(u); }
generic::GridPoint<Floats> PackedGrid::find(const Vec2Pack& position) const { return warp().find(position); }

}  // namespace nacre
