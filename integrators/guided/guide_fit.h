#pragma once

#include "integrators/guided/record.h"

namespace nacre {

struct FittedGuide {
    Guide guide;
    /// It is expected to leave this share of the records' squared error.
    double error_left = 1;
};

/// Learns a guide from the records of all batches. The result does not depend on the number of threads.
FittedGuide fit_guide(const LightSet& lights, std::span<std::vector<Record>> batches);

}  // namespace nacre
