#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/math/bounds.h"

namespace nacre {

/// A binary hierarchy of boxes, to look at. The tree that Embree traces is wider, and is not open to inspection.
struct BoxTree {
    struct Node {
        Bounds box;
        /// Both 0 at a leaf.
        std::array<uint32_t, 2> children{};
    };

    /// The root comes first. Empty for no boxes.
    std::vector<Node> nodes;

    /// Builds it by Embree's surface-area heuristic, down to `depth` levels under the root.
    static BoxTree over(std::span<const Bounds> boxes, int depth);
};

}  // namespace nacre
