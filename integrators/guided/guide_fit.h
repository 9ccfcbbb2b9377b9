#pragma once

#include "integrators/guided/record.h"

namespace nacre {

/// Cuts the scene into cells, and fits each to the records that lie in it.
Guide fit_guide(const LightSet& lights, std::span<std::vector<Record>> batches);

}  // namespace nacre
