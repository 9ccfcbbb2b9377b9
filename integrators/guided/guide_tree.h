#pragma once

#include "integrators/guided/record.h"

namespace nacre {

/// Makes a guide whose cells are blank, and each hold some thousands of the records. It does not depend on the threads.
Guide cut_into_cells(std::span<const std::vector<Record>> batches);

}  // namespace nacre
