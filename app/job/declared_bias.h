#pragma once

#include "core/scene/fingerprint.h"
#include "integrators/integrator.h"

namespace nacre {

/// Lists the causes of bias that an integrator, and a scene's sampler and filter, declare.
std::vector<std::string> declared_bias(const Integrator& integrator, const Scene& scene);

/// Asks those that a fingerprint describes, for a job that has recorded no list. Only built-in ones are asked, since no
/// other could declare a bias when such a job was recorded.
std::vector<std::string> declared_bias(const Fingerprint& fingerprint);

}  // namespace nacre
