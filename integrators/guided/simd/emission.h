#pragma once

#include "integrators/guided/simd/paths.h"

namespace nacre {

// The emitted light that paths run into, weighed against the chance that a light sample would have found it.

/// For one lane that has hit this surface.
Spectrum glow_of(const Bounce& bounce, const PathPack& paths, uint32_t lane, const Surface& surface);

/// For the lanes that have left the scene; black in the others.
SpectrumPack sky_of(const Bounce& bounce, const PathPack& paths, Mask escaped);

}  // namespace nacre
