#include "integrators/guided/guide_tree.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

namespace nacre {
namespace {

/// A k-d tree as it grows, before its nodes have numbers.
struct Branch {
    uint16_t axis = 0;
    float threshold = 0;
    std::vector<Branch> children;
};

/// Sums the keys' offsets from the first, and their squares.
struct Sums {
    std::array<double, 6> offsets{};
    std::array<double, 6> squares{};
};

Sums sums_of(std::span<const GuideKey> keys) {
    const auto add_range = [&](const tbb::blocked_range<size_t>& range, Sums sums) {
        for (const GuideKey& key : keys.subspan(range.begin(), range.size())) {
            for (size_t axis = 0; axis < key.size(); ++axis) {
                const double offset = key[axis] - keys[0][axis];
                sums.offsets[axis] += offset;
                sums.squares[axis] += sqr(offset);
            }
        }
        return sums;
    };
    const auto join = [](Sums sums, const Sums& more) {
        std::ranges::transform(sums.offsets, more.offsets, sums.offsets.begin(), std::plus());
        std::ranges::transform(sums.squares, more.squares, sums.squares.begin(), std::plus());
        return sums;
    };
    return tbb::parallel_deterministic_reduce(tbb::blocked_range<size_t>(0, keys.size(), 2048), Sums{}, add_range,
                                              join);
}

/// Cuts at the mean of the axis along which the keys vary most, until they are few.
Branch grow(std::span<GuideKey> keys, size_t leaf_size, uint32_t depth) {
    constexpr uint32_t deepest = 24;
    if (keys.size() <= leaf_size || depth == deepest) return {};
    const Sums sums = sums_of(keys);
    const auto count = static_cast<double>(keys.size());
    std::array<double, 6> variances{};
    for (size_t axis = 0; axis < variances.size(); ++axis)
        variances[axis] = sums.squares[axis] / count - sqr(sums.offsets[axis] / count);
    // Normals that spread by about 20 degrees count as much as the cell's size.
    const double size = std::max({variances[0], variances[1], variances[2], 1e-30});
    for (size_t axis = 3; axis < variances.size(); ++axis) variances[axis] *= 12 * size;

    Branch branch{static_cast<uint16_t>(std::ranges::max_element(variances) - variances.begin())};
    branch.threshold = static_cast<float>(keys[0][branch.axis] + sums.offsets[branch.axis] / count);
    const size_t lower = std::partition(keys.begin(), keys.end(),
                                        [&](const GuideKey& key) { return key[branch.axis] <= branch.threshold; }) -
                         keys.begin();
    if (lower == 0 || lower == keys.size()) return {};
    branch.children.resize(2);
    tbb::parallel_invoke([&] { branch.children[0] = grow(keys.first(lower), leaf_size, depth + 1); },
                         [&] { branch.children[1] = grow(keys.subspan(lower), leaf_size, depth + 1); });
    return branch;
}

void flatten(const Branch& branch, uint16_t node, uint32_t depth, Guide& guide, uint16_t& cells) {
    if (branch.children.empty() || guide.nodes.size() + 2 >= size_t{2} << Guide::cell_bits) {
        guide.nodes[node] = {.child = node};
        guide.cell_of_node[node] = cells++;
        guide.depth = std::max(guide.depth, depth);
        return;
    }
    const auto child = static_cast<uint16_t>(guide.nodes.size());
    guide.nodes.resize(child + 2);
    guide.cell_of_node.resize(child + 2);
    guide.nodes[node] = {branch.threshold, branch.axis, child};
    flatten(branch.children[0], child, depth + 1, guide, cells);
    flatten(branch.children[1], child + 1, depth + 1, guide, cells);
}

}  // namespace

Guide cut_into_cells(std::span<const std::vector<Record>> batches) {
    constexpr size_t stride = 37;
    constexpr size_t records_in_cell = 4000;
    std::vector<size_t> starts{0};
    for (const std::vector<Record>& batch : batches) starts.push_back(starts.back() + batch.size());
    std::vector<GuideKey> keys((starts.back() + stride - 1) / stride);
    tbb::parallel_for(size_t{0}, batches.size(), [&](size_t batch) {
        for (size_t i = (starts[batch] + stride - 1) / stride; i * stride < starts[batch + 1]; ++i)
            keys[i] = batches[batch][i * stride - starts[batch]].key;
    });

    Guide guide;
    uint16_t cells = 0;
    flatten(grow(keys, std::max(records_in_cell / stride, keys.size() >> (Guide::cell_bits - 1)), 0), 0, 0, guide,
            cells);
    guide.cells.resize(cells);
    return guide;
}

}  // namespace nacre
