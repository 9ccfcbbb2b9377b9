#pragma once

#include "app/bsdf/check/laws.h"

namespace nacre::workbench {

/// Compares the light that samples bring, as a render would count it, with the integral of f and the delta lobes. It
/// does so under several soft lamps, from several views, and takes more samples until an error of 1% would show.
/// The law that it names is `sampling` for a plain BSDF, and `weights` or `transport` for a stochastic one.
Finding test_balance(const Bsdf& bsdf, Transport transport, Depth depth, uint64_t seed);

}  // namespace nacre::workbench
