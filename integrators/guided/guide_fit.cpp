#include "integrators/guided/guide_fit.h"

#include <tbb/parallel_for.h>

#include "core/schedule/flush_denormals.h"
#include "integrators/guided/cell_fit.h"
#include "integrators/guided/cell_members.h"

namespace nacre {
namespace {

/// Cuts at the mean of the axis along which the sites vary most, until they are few.
void grow(Guide& guide, uint16_t node, std::span<Site> sites, size_t leaf_size, uint32_t depth) {
    constexpr uint32_t deepest = 24;
    std::array<double, 6> means{};
    std::array<double, 6> variances{};
    for (const Site& site : sites) {
        for (size_t axis = 0; axis < site.size(); ++axis) {
            const double offset = site[axis] - sites[0][axis];
            means[axis] += offset / static_cast<double>(sites.size());
            variances[axis] += sqr(offset) / static_cast<double>(sites.size());
        }
    }
    for (size_t axis = 0; axis < means.size(); ++axis) variances[axis] -= sqr(means[axis]);
    // Normals that spread by about 20 degrees count as much as the cell's size.
    const double size = std::max({variances[0], variances[1], variances[2], 1e-30});
    for (size_t axis = 3; axis < means.size(); ++axis) variances[axis] *= 12 * size;
    const auto axis = static_cast<uint16_t>(std::ranges::max_element(variances) - variances.begin());
    const float threshold = sites.empty() ? 0 : static_cast<float>(sites[0][axis] + means[axis]);
    const size_t lower =
        std::partition(sites.begin(), sites.end(), [&](const Site& site) { return site[axis] <= threshold; }) -
        sites.begin();

    if (sites.size() <= leaf_size || lower == 0 || lower == sites.size() || depth == deepest ||
        guide.nodes.size() + 2 >= size_t{2} << Guide::cell_bits) {
        guide.nodes[node] = {.child = node};
        guide.cell_of_node[node] = static_cast<uint16_t>(guide.cells.size());
        guide.cells.emplace_back();
        guide.depth = std::max(guide.depth, depth);
        return;
    }
    const auto child = static_cast<uint16_t>(guide.nodes.size());
    guide.nodes.resize(child + 2);
    guide.cell_of_node.resize(child + 2);
    guide.nodes[node] = {threshold, axis, child};
    grow(guide, child, sites.first(lower), leaf_size, depth + 1);
    grow(guide, child + 1, sites.subspan(lower), leaf_size, depth + 1);
}

Guide empty_cells_for(std::span<std::vector<Record>> batches) {
    constexpr size_t stride = 37;
    constexpr size_t records_in_cell = 4000;
    std::vector<Site> sites;
    size_t next = 0;
    for (const std::vector<Record>& batch : batches) {
        for (; next < batch.size(); next += stride) sites.push_back(batch[next].site);
        next -= batch.size();
    }
    Guide guide;
    grow(guide, 0, sites, std::max(records_in_cell / stride, sites.size() >> (Guide::cell_bits - 1)), 0);
    return guide;
}

/// The moments of an estimate of light.
struct Glow {
    Spectrum mean;
    Spectrum square;

    /// With an independent one.
    friend Glow operator+(const Glow& a, const Glow& b) {
        return {min(a.mean + b.mean, Record::brightest),
                min(a.square + 2 * a.mean * b.mean + b.square, sqr(Record::brightest))};
    }
};

/// What the record would have found on average, given the light that each cell reflects. With no cells, what it found.
Glow expected(const Record& record, std::span<const Glow> reflected) {
    if (!record.has_landed || reflected.empty()) return {record.value, sqr(record.value)};
    const Glow& there = reflected[record.landing_cell];
    return Glow{record.emitted, sqr(record.emitted)} +
           Glow{record.weight * there.mean, sqr(record.weight) * there.square};
}

/// The light that each cell reflects. One path's light is mostly noise, so it is replaced by that of the cell where its
/// ray lands, as in temporal-difference learning (Dahm and Keller 2017). A rare glint thus teaches every ray that
/// reaches its cell.
std::vector<Glow> reflected_light(const CellMembers& members) {
    std::vector<Glow> reflected;
    for (int sweep = 0; sweep < 2; ++sweep) {
        std::vector<Glow> next(members.cells());
        tbb::parallel_for(size_t{0}, members.cells(), [&](size_t cell) {
            [[maybe_unused]] const FlushDenormals flush;
            std::array<Glow, 2> sums;
            std::array<float, 2> counts{};
            for (const Record* record : members.of(cell)) {
                const size_t technique = record->kind == Record::Kind::light ? 1 : 0;
                const auto [mean, square] = expected(*record, reflected);
                sums[technique] = {sums[technique].mean + mean, sums[technique].square + square};
                ++counts[technique];
            }
            for (size_t i = 0; i < sums.size(); ++i)
                next[cell] = next[cell] +
                             Glow{sums[i].mean / std::max(counts[i], 1.f), sums[i].square / std::max(counts[i], 1.f)};
            // Splitting will take away some of a cell's variance.
            const float excess = std::max(next[cell].square.mean() / (sqr(next[cell].mean).mean() + 1e-30f), 1.f);
            next[cell].square *= std::pow(excess, -0.4f);
        });
        reflected = std::move(next);
    }
    return reflected;
}

}  // namespace

Guide fit_guide(const LightSet& lights, std::span<std::vector<Record>> batches) {
    Guide guide = empty_cells_for(batches);
    const CellMembers members(guide, batches);
    const std::vector<Glow> reflected = reflected_light(members);
    tbb::parallel_for(size_t{0}, members.cells(), [&](size_t cell) {
        [[maybe_unused]] const FlushDenormals flush;
        std::vector<Record> records;
        records.reserve(members.of(cell).size());
        for (const Record* record : members.of(cell)) {
            const auto [mean, square] = expected(*record, reflected);
            // A cell is coarse, and a ray's own light tells where in it the light is, so each counts for half.
            Record& blended = records.emplace_back(*record);
            blended.value = (record->value + mean) / 2;
            blended.square = sqr((record->value + sqrt(square)) / 2);
        }
        guide.cells[cell] = fit_cell(records, lights.group_shares());
    });
    return guide;
}

}  // namespace nacre
