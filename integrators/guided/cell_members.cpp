#include "integrators/guided/cell_members.h"

#include "core/schedule/counting_sort.h"

namespace nacre {
namespace {

/// Gives the cell of each record, and writes into the record the cell in which its ray lands.
std::vector<uint16_t> locate(const Guide& guide, std::vector<Record>& batch) {
    std::vector<uint32_t> landed;
    for (uint32_t i = 0; i < batch.size(); ++i) {
        if (batch[i].has_landed) landed.push_back(i);
    }
    const auto cells_of = [&](Uints index, GuideKey Record::* key) {
        const Columns start = gather_quads([&](uint32_t lane) { return quad_at((batch[index[lane]].*key).data()); });
        const Columns end = gather_quads([&](uint32_t lane) { return quad_at(&(batch[index[lane]].*key)[2]); });
        return guide.locate({start[0], start[1], start[2], start[3], end[2], end[3]});
    };
    std::vector<uint16_t> cells(batch.size());
    for (size_t first = 0; first < batch.size(); first += pack_size) {
        const Uints index = indices_from(first, batch.size());
        const Uints found = cells_of(index, &Record::key);
        for (uint32_t lane = 0; lane < pack_size; ++lane) cells[index[lane]] = static_cast<uint16_t>(found[lane]);
    }
    for (size_t first = 0; first < landed.size(); first += pack_size) {
        const Uints index = entries_from(landed, first);
        const Uints found = cells_of(index, &Record::landing);
        for (uint32_t lane = 0; lane < pack_size; ++lane)
            batch[index[lane]].landing_cell = static_cast<uint16_t>(found[lane]);
    }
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
