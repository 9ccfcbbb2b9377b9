#include "integrators/guided/cell_members.h"

#include "core/schedule/counting_sort.h"

namespace nacre {
namespace {

/// Gives the cell of each record, and writes into the record the cell in which its ray lands.
std::vector<uint16_t> locate(const Guide& guide, std::vector<Record>& batch) {
    std::vector<GuideKey> keys;
    keys.reserve(2 * batch.size());
    for (const Record& record : batch) keys.push_back(record.key);
    for (const Record& record : batch) {
        if (record.has_landed) keys.push_back(record.landing);
    }
    std::vector<uint16_t> cells(keys.size());
    guide.locate(keys, cells);
    size_t next = batch.size();
    for (Record& record : batch) record.landing_cell = record.has_landed ? cells[next++] : 0;
    cells.resize(batch.size());
    return cells;
}

}  // namespace

CellMembers::CellMembers(const Guide& guide, std::span<std::vector<Record>> batches) {
    size_t total = 0;
    for (const std::vector<Record>& batch : batches) total += batch.size();
    records_ = std::make_unique_for_overwrite<const Record*[]>(total);  // NOLINT(*-avoid-c-arrays)
    starts_ = counting_sort(
        batches.size(), guide.cells.size(), [&](size_t batch) { return locate(guide, batches[batch]); },
        [&](size_t batch, size_t record, uint32_t position) { records_[position] = &batches[batch][record]; });
}

}  // namespace nacre
