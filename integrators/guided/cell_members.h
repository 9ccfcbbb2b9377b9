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

    std::span<const Record* const> of(size_t cell) const {
        return {records_.get() + starts_[cell], records_.get() + starts_[cell + 1]};
    }

private:
    std::vector<uint32_t> starts_;
    /// Not a vector, which would have one thread map and clear all of it.
    std::unique_ptr<const Record*[]> records_;  // NOLINT(*-avoid-c-arrays)
};

}  // namespace nacre
