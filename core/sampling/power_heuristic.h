#pragma once

#include "core/math/scalar.h"

namespace nacre {

/// The weight of one of two strategies (Veach and Guibas 1995). As a ratio, since the square of a density can overflow.
inline float power_heuristic(float own_pdf, float rival_pdf) { return 1 / (1 + sqr(rival_pdf / own_pdf)); }

}  // namespace nacre
