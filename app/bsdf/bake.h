#pragma once

#include "app/bsdf/loaded_bsdf.h"
#include "core/scene/measured_data.h"

namespace nacre {

/// The front's smooth reflection at the centre of each of MERL's cells. A stochastic model gives each the mean of
/// `estimates`. Throws an InputError for one that is not isotropic or not finite, and warns of lobes that are left out.
MerlData bake(const LoadedBsdf& source, int estimates, Diagnostics& diagnostics);

}  // namespace nacre
