#pragma once

#include <vector>

#include "bsdf/lobe.h"
#include "core/colour/spectrum.h"
#include "core/geometry/ray.h"

namespace nacre {

class Medium;

/// The end of one segment of a path, recorded for a person to read.
struct LoggedVertex {
    /// Its camera sample's place in the batch.
    uint32_t slot;
    Ray ray;
    /// It is measured along the ray.
    float distance;
    /// The shape's number in the scene; Hit::none where the ray left it.
    uint32_t shape;
    /// The path arrives with this.
    Spectrum throughput;
    /// The path went on by this lobe and with this density, which for a delta lobe is a chance.
    Lobe lobe = Lobe::none;
    float pdf = 0;
    /// It is null unless the path scatters in this medium, short of any shape.
    const Medium* medium = nullptr;
};

using PathLog = std::vector<LoggedVertex>;

}  // namespace nacre
