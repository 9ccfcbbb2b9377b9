#pragma once

#include "io/pbrt/context.h"
#include "io/pbrt/media.h"

namespace nacre::pbrt {

/// Tells the context whether media count.
Draft read_integrator(Context& context, const SourcePosition& file);

/// It holds the film, the filter and the sampler. Tells the context the film's gain.
Draft read_sensor(Context& context, Media& media, const SourcePosition& file);

}  // namespace nacre::pbrt
