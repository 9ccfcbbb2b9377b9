#pragma once

#include <memory>
#include <span>
#include <vector>

#include "integrators/guided/guide.h"
#include "integrators/guided/record.h"

namespace nacre {

/// The records that lie in each cell of a guide, in the order of their batches whatever the number of threads.
class CellMembers {
public:
    /// Also sets each record's `landing_cell`. The batches must outlive this.
    CellMembers(const Guide& guide, std::span<std::vector<Record>> batches);

    size_t cells() const { return starts_.size() - 1; }

    size_t count_in(size_t cell) const { return starts_[cell + 1] - starts_[cell]; }

    template <class Visit>
    void for_each_in(size_t cell, Visit visit) const {
        // The records lie all over the memory, so each is fetched well before its turn.
        constexpr uint32_t lead = 8;
        for (uint32_t i = starts_[cell]; i < starts_[cell + 1]; ++i) {
            const auto* later = reinterpret_cast<const char*>(records_[std::min(i + lead, starts_.back() - 1)]);
            for (size_t line = 0; line < sizeof(Record) + 48; line += 64) __builtin_prefetch(later + line);
            visit(*records_[i]);
        }
    }

private:
    std::vector<uint32_t> starts_;
    /// Not a vector, which would have one thread map and clear all of it.
    std::unique_ptr<const Record*[]> records_;  // NOLINT(*-avoid-c-arrays)
};

}  // namespace nacre
