#pragma once

#include "core/math/scalar.h"

namespace nacre {

namespace generic {

/// It is written as a ratio, since the square of a density can overflow.
template <class Real>
Real power_heuristic(Real own_pdf, Real rival_pdf) {
    return 1 / (1 + sqr(rival_pdf / own_pdf));
}

}  // namespace generic

/// The weight of one of two strategies (Veach and Guibas 1995).
inline float power_heuristic(float own_pdf, float rival_pdf) { return generic::power_heuristic(own_pdf, rival_pdf); }

}  // namespace nacre
