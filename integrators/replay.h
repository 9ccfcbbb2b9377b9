#pragma once

#include "integrators/session.h"

namespace nacre {

/// One of the paths behind a pixel.
struct ReplayedPath {
    uint32_t sample;
    Spectrum value;
    /// Where the path splits, its branches follow one another a bounce at a time.
    PathLog vertices;
    /// The vertices' throughputs are at these. The value is RGB.
    spectral::Wavelengths wavelengths;
};

/// Traces again the paths of some of a pixel's samples, which are counted over all of the render's shards. A session is
/// prepared as the render prepared it, starting from what a film has `learned`.
std::vector<ReplayedPath> replay(const Scene& scene, const Integrator& integrator, int x, int y, SampleBlock samples,
                                 uint32_t shards, const std::string& learned);

}  // namespace nacre
