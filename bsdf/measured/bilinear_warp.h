#pragma once

#include <array>

#include "core/math/vector.h"
#include "core/scene/measured_data.h"

namespace nacre {

/// Up to four slices of a stack of grids, and how much of each to take.
struct SliceBlend {
    std::array<int, 4> slices{};
    std::array<float, 4> weights{1};
    int count = 1;
};

/// The value at a point of the unit square, which the grid's nodes span. Of every `stride` slices it reads one.
float interpolate(const RglData::Grids& grids, Vec2 point, const SliceBlend& blend = {}, int stride = 1,
                  int offset = 0);

/// Maps the unit square onto itself, with the density of a blend of bilinear grids that are each normalised.
class BilinearWarp {
public:
    explicit BilinearWarp(RglData::Grids grids);

    float pdf(Vec2 point, const SliceBlend& blend) const { return interpolate(density_, point, blend); }
    Vec2 sample(Vec2 u, const SliceBlend& blend) const;
    /// The numbers that `sample` turns into this point.
    Vec2 invert(Vec2 point, const SliceBlend& blend) const;

private:
    float node(const std::vector<float>& table, const SliceBlend& blend, int row, int column) const;
    float marginal(const SliceBlend& blend, int row) const;

    RglData::Grids density_;
    /// Each node has the density's integral along its row, with a cell as the unit of length.
    std::vector<float> along_rows_;
    /// At each row, the share of the slice that lies before it.
    std::vector<float> marginals_;
};

}  // namespace nacre
