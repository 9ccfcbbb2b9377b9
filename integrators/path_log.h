#pragma once

#include <vector>

#include "bsdf/lobe.h"
#include "core/colour/spectrum.h"
#include "core/geometry/ray.h"

namespace nacre {

/// The end of one segment of a path, recorded for a person to read.
struct LoggedVertex {
    /// Its camera sample's place in the batch.
    uint32_t slot;
    Ray ray;
    /// Along the ray.
    float distance;
    /// The shape's number in the scene; Hit::none where the ray left it.
    uint32_t shape;
    /// On arrival.
    Spectrum throughput;
    /// By which the path went on, and with what density; for a delta lobe, with what chance.
    Lobe lobe = Lobe::none;
    float pdf = 0;
};

using PathLog = std::vector<LoggedVertex>;

}  // namespace nacre
