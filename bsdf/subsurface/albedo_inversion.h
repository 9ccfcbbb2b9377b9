#pragma once

#include <vector>

#include "bsdf/bsdf.h"
#include "core/medium/phase_function.h"

namespace nacre::media {

/// Finds the single-scattering albedo at which a half-space shows a given colour: the share of the light that enters it
/// head-on and comes out again. It follows lossless random walks under the very boundary and phase function. A walk of
/// n collisions counts albedo^n, so one set of walks serves every albedo.
class AlbedoInversion {
public:
    /// Throws an InputError if no light enters.
    AlbedoInversion(const Bsdf& boundary, const PhaseFunction& phase);

    float albedo_for(float colour) const;

    /// This is the colour at an albedo of 1. It is below 1 where the boundary loses light.
    float brightest() const { return colours_.back(); }

private:
    /// These rise, at even steps of sqrt(1 - albedo), in which they are smooth.
    std::vector<float> colours_;
};

}  // namespace nacre::media
