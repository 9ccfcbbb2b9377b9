#include "core/simd/search.h"

namespace nacre {
namespace {

/// A tree starts with these zeros, the last of which is where its first choice starts. Its leaves follow.
constexpr size_t lead = 8;

}  // namespace

SearchTrees::SearchTrees(size_t most_choices) : stride_(lead) {
    size_t nodes = most_choices;
    do {
        nodes = (nodes + 7) / 8;
        levels_.insert(levels_.begin(), stride_);
        stride_ += 8 * nodes;
    } while (nodes > 1);
    // `at` reads a whole quad.
    stride_ += levels_.size() == 1 ? 8 : 0;
}

void SearchTrees::add(const Distribution& distribution) {
    const size_t first = ends_.size();
    ends_.resize(first + lead, 0);
    ends_.resize(first + stride_, 1);
    for (size_t level = 0; level < levels_.size(); ++level) {
        const size_t span = size_t{1} << (3 * (levels_.size() - 1 - level));
        for (size_t end = span; end < distribution.size(); end += span)
            ends_[first + levels_[level] + end / span - 1] = distribution.start(static_cast<uint32_t>(end));
    }
}

}  // namespace nacre
