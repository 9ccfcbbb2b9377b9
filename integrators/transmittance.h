#pragma once

#include "integrators/scene.h"

namespace nacre {

/// The share of a light sample that gets through whatever its shadow ray meets. Adds the rays that it takes to `rays`.
Spectrum transmittance(const Scene& scene, Ray ray, const LightSample& light, Rng& rng, Arena& arena, uint64_t& rays);

}  // namespace nacre
