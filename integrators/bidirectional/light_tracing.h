// Joins the vertices of a path from a light to the camera.
#pragma once

#include "integrators/bidirectional/mis_sums.h"

namespace nacre::bidirectional {

struct LightVertex {
    /// How it sends its light along a direction.
    struct Sent {
        /// This is a radiant intensity.
        Spectrum light;
        float pdf = 0;
        /// This leaves out merging at the vertex itself.
        double mis = 0;
    };

    WalkVertex at;
    /// This is the flux that arrives, over the cosine of its arrival.
    Spectrum flux;
    MisSums mis;

    LightVertex(const Emission& emission, const WalkVertex& vertex, const MisSums& sums)
        : at(vertex), flux(emission.flux() * vertex.throughput / vertex.cosine(vertex.back)), mis(sums) {}

    /// The BSDF is evaluated as a path from the camera would see it, so no adjoint is needed.
    Sent send(const Vec3& direction) const;
};

/// Gives the density with which camera rays reach a point, for each light path. It is 0 where light tracing cannot
/// reach it.
double camera_density(const Tracer& tracer, const WalkVertex& at);

struct RivalledSplat {
    /// It is not yet weighed against the other strategies.
    Splat splat;
    /// This sums the squared densities of the strategies in the vertex's MisSums, over that of light tracing.
    double rivals;
};

/// Gives nothing where the vertex adds no light to the crop.
std::optional<RivalledSplat> splat_of(Tracer& tracer, const LightVertex& vertex, const Sample4& u);

/// A splat that is not finite makes the slot's sample invalid.
void add_splat(CameraBatch& batch, uint32_t slot, uint32_t layer, const Splat& splat);

}  // namespace nacre::bidirectional
