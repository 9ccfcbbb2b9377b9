#pragma once

#include "app/bsdf/check/laws.h"

namespace nacre {

/// Tries directions at the pole and ever nearer to the horizon, with random numbers at the ends of [0, 1), and random
/// ones.
Finding test_finite(const Bsdf& bsdf, uint64_t seed);

}  // namespace nacre
