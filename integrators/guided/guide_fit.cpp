#include "integrators/guided/guide_fit.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "core/schedule/flush_denormals.h"
#include "integrators/guided/cell_fit.h"
#include "integrators/guided/cell_members.h"
#include "integrators/guided/guide_tree.h"

namespace nacre {
namespace {

/// The moments of an estimate of light.
struct RadianceMoments {
    Spectrum mean;
    Spectrum square;

    /// The two estimates must be independent.
    friend RadianceMoments operator+(const RadianceMoments& a, const RadianceMoments& b) {
        return {min(a.mean + b.mean, Record::brightest),
                min(a.square + 2 * a.mean * b.mean + b.square, sqr(Record::brightest))};
    }
};

/// What the record would have found on average, given the light that each cell reflects. With no cells, what it found.
RadianceMoments expected(const Record& record, std::span<const RadianceMoments> reflected) {
    if (!record.has_landed || reflected.empty()) return {record.value, sqr(record.value)};
    const RadianceMoments& there = reflected[record.landing_cell];
    return RadianceMoments{record.emitted, sqr(record.emitted)} +
           RadianceMoments{record.weight * there.mean, sqr(record.weight) * there.square};
}

/// The light that each cell reflects. One path's light is mostly noise, so it is replaced by that of the cell where its
/// ray lands, as in temporal-difference learning (Dahm and Keller 2017). A rare glint thus teaches every ray that
/// reaches its cell.
std::vector<RadianceMoments> reflected_light(const CellMembers& members) {
    std::vector<RadianceMoments> reflected;
    for (int sweep = 0; sweep < 2; ++sweep) {
        std::vector<RadianceMoments> next(members.cells());
        tbb::parallel_for(size_t{0}, members.cells(), [&](size_t cell) {
            [[maybe_unused]] const FlushDenormals flush;
            std::array<RadianceMoments, 2> sums;
            std::array<float, 2> counts{};
            members.for_each_in(cell, [&](const Record& record) {
                const size_t technique = record.kind == Record::Kind::light ? 1 : 0;
                const auto [mean, square] = expected(record, reflected);
                sums[technique] = {sums[technique].mean + mean, sums[technique].square + square};
                ++counts[technique];
            });
            for (size_t i = 0; i < sums.size(); ++i)
                next[cell] = next[cell] + RadianceMoments{sums[i].mean / std::max(counts[i], 1.f),
                                                          sums[i].square / std::max(counts[i], 1.f)};
            // Splitting will take away some of a cell's variance.
            const float excess = std::max(next[cell].square.mean() / (sqr(next[cell].mean).mean() + 1e-30f), 1.f);
            next[cell].square *= std::pow(excess, -0.4f);
        });
        reflected = std::move(next);
    }
    return reflected;
}

}  // namespace

FittedGuide fit_guide(const LightSet& lights, std::span<std::vector<Record>> batches) {
    Guide guide = cut_into_cells(batches);
    const CellMembers members(guide, batches);
    const std::vector<RadianceMoments> reflected = reflected_light(members);
    std::vector<PredictedError> errors(members.cells());
    tbb::enumerable_thread_specific<std::vector<Record>> copies;
    tbb::parallel_for(size_t{0}, members.cells(), [&](size_t cell) {
        [[maybe_unused]] const FlushDenormals flush;
        std::vector<Record>& records = copies.local();
        records.clear();
        records.reserve(members.count_in(cell));
        members.for_each_in(cell, [&](const Record& record) {
            const auto [mean, square] = expected(record, reflected);
            // A cell is coarse, and a ray's own light tells where in it the light is, so each counts for half.
            Record& blended = records.emplace_back(record);
            blended.value = (record.value + mean) / 2;
            blended.square = sqr((record.value + sqrt(square)) / 2);
        });
        guide.cells[cell] = fit_cell(records, lights.group_shares(), errors[cell]);
    });
    // Samples follow the root of the error, and summing roots also keeps one firefly from deciding the result.
    PredictedError total;
    for (const auto& [before, after] : errors)
        total = {total.before + std::sqrt(before), total.after + std::sqrt(after)};
    return {std::move(guide), total.before > 0 ? sqr(total.after / total.before) : 1};
}

}  // namespace nacre
