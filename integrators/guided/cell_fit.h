#pragma once

#include "integrators/guided/record.h"

namespace nacre {

/// What one cell's records teach. `group_shares` is what is known of the lights without them.
Cell fit_cell(std::span<const Record> records, const std::array<float, LightSet::group_count>& group_shares);

}  // namespace nacre
