#pragma once

#include "integrators/ray_integrator.h"

namespace nacre {

/// A view of the scene's surfaces, which looks straight through media.
class SurfaceView : public RayIntegrator {
public:
    using RayIntegrator::RayIntegrator;

    Facts facts() const override { return {.takes_any_medium = true, .is_view = true}; }
};

}  // namespace nacre
