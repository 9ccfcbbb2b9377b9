#pragma once

#include "integrators/guided/record.h"

namespace nacre {

/// What some records add to the squared error of the picture, as they were sampled and as a fit would sample them.
struct PredictedError {
    double before = 0;
    double after = 0;
};

/// Learns a cell from the records that lie in it.
Cell fit_cell(std::span<const Record> records, const std::array<float, LightSet::group_count>& group_shares,
              PredictedError& error);

}  // namespace nacre
