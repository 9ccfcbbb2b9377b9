#pragma once

#include <functional>

#include "integrators/integrator.h"

namespace nacre::guiding {

/// Gives how many times as efficient `guided` would be as this integrator, from a short training and a trial. It gives
/// 0 unless the integrator is a plain `mis`, and once `is_stopped` is true.
double gain_over(const Integrator& integrator, const Scene& scene, const std::function<bool()>& is_stopped);

}  // namespace nacre::guiding
