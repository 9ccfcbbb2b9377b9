// How many samples of each technique a vertex takes: efficiency-aware Russian roulette and splitting.
#pragma once

#include "integrators/guided/cell_pack.h"
#include "integrators/wavefront/shading.h"

namespace nacre {

/// What a path's tag holds.
struct GuidedPath {
    static constexpr uint32_t splits_shift = 16;

    /// The camera ray first landed in this cell.
    Uints first_cell;
    /// This is about the logarithm of how many paths the camera ray has become.
    Uints splits;

    static GuidedPath of(Uints tag) { return {tag & ((1u << splits_shift) - 1), tag >> splits_shift}; }
    Uints tag() const { return first_cell | (splits << splits_shift); }
};

/// What is planned at a pack of vertices.
struct SampleCounts {
    /// These are the mean numbers of samples.
    Floats rays;
    Floats lights;
    /// The cell's lobes give this share of the scattered rays.
    Floats guided_share;
    Uints cell;
    /// This is how much a squared error in the light that leaves the vertex counts in the picture.
    SpectrumPack importance;
    /// The paths that leave get this tag.
    Uints tag;
};

/// Plans as `mis` would if `cells` is empty.
SampleCounts plan_samples(const wavefront::PackedScene& packed, std::span<const Cell> cells,
                          const wavefront::VertexPack& vertices, Uints cell);

}  // namespace nacre
