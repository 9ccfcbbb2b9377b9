#pragma once

#include "integrators/wavefront/path_state.h"

namespace nacre::wavefront {

class Wavefront;

/// Lights that paths have run into.
struct EmitterPack {
    /// This is the light's group in the LightSet.
    Uints group = 0;
    /// Once that group is chosen, a light sample finds the path's direction with this density.
    Floats pdf = 0;
    /// The packed sky gives the direction from these numbers.
    Vec2Pack sky_numbers;
};

/// What makes one path tracer differ from another. Each thread has its own.
class Policy {
public:
    virtual ~Policy() = default;

    /// Weighs the light that paths have found, where their previous vertex could have sampled it too.
    virtual Floats emission_weight(const PathPack& paths, const EmitterPack& emitters) const = 0;

    /// Samples lights and continues paths, through a Shading, at once or in `finish_wave`. The vertices come sorted by
    /// material. What it queues for one camera ray must have an order that the other rays do not affect.
    virtual void shade(Wavefront& wavefront, const VertexPack& vertices, Mask wanted) = 0;
    virtual void finish_wave(Wavefront& /*wavefront*/) {}
};

}  // namespace nacre::wavefront
