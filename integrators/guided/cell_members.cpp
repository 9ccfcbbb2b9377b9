#include "integrators/guided/cell_members.h"

#include <tbb/parallel_for.h>

#include <utility>

namespace nacre {
namespace {

/// The cell of each record. That in which its ray lands goes into the record.
std::vector<uint16_t> locate(const Guide& guide, std::vector<Record>& batch) {
    std::vector<Site> sites;
    sites.reserve(2 * batch.size());
    for (const Record& record : batch) sites.push_back(record.site);
    for (const Record& record : batch) {
        if (record.has_landed) sites.push_back(record.landing);
    }
    std::vector<uint16_t> cells(sites.size());
    guide.locate(sites, cells);
    size_t next = batch.size();
    for (Record& record : batch) record.landing_cell = record.has_landed ? cells[next++] : 0;
    cells.resize(batch.size());
    return cells;
}

}  // namespace

// A counting sort, in which each run of batches counts its records, and then fills its own part of every cell.
CellMembers::CellMembers(const Guide& guide, std::span<std::vector<Record>> batches) : starts_(guide.cells.size() + 1) {
    constexpr size_t runs = 64;
    const auto for_each_batch = [&](auto visit) {
        tbb::parallel_for(size_t{0}, runs, [&](size_t run) {
            for (size_t batch = run * batches.size() / runs; batch < (run + 1) * batches.size() / runs; ++batch)
                visit(run, batch);
        });
    };

    std::vector<std::vector<uint16_t>> homes(batches.size());
    std::vector places(runs, std::vector<uint32_t>(cells()));
    for_each_batch([&](size_t run, size_t batch) {
        homes[batch] = locate(guide, batches[batch]);
        for (const uint16_t cell : homes[batch]) ++places[run][cell];
    });

    uint32_t total = 0;
    for (size_t cell = 0; cell < cells(); ++cell) {
        for (std::vector<uint32_t>& of_run : places) total += std::exchange(of_run[cell], total);
        starts_[cell + 1] = total;
    }

    records_ = std::make_unique_for_overwrite<const Record*[]>(total);  // NOLINT(*-avoid-c-arrays)
    for_each_batch([&](size_t run, size_t batch) {
        for (size_t i = 0; i < homes[batch].size(); ++i) records_[places[run][homes[batch][i]]++] = &batches[batch][i];
    });
}

}  // namespace nacre
