#pragma once

#include "io/pbrt/context.h"

namespace nacre::pbrt {

/// It is null for a light that is left out.
NodePtr read_light(const Entity& light, const Context& context);

/// Gives the radiance of an AreaLightSource. `area` is that of each piece of its shape, if they are all alike.
Paint radiance_of(const Directive& light, std::optional<double> area, const Context& context);

}  // namespace nacre::pbrt
