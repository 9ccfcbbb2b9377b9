#pragma once

#include <optional>

#include "core/math/frame.h"
#include "core/math/transform.h"
#include "core/sampling/grid_distribution.h"
#include "core/texture/image.h"

namespace nacre {

/// A latitude-longitude image, and how the cells between its texels are sampled.
struct SkyMap {
    Picture picture;
    Frame frame;
    int rows_of_cells = 1;
    /// A cell's area in theta and phi.
    float cell_extent = 0;
    GridDistribution cells;

    /// Acts on directions before the frame does. It has a determinant of 1.
    struct Stretch {
        Affine<float> outwards;
        Affine<float> inwards;
    };
    std::optional<Stretch> stretch;
};

/// An Environment also derives from this if it is such a map and no more.
class HasSkyMap {
public:
    const SkyMap& sky_map() const { return map_; }

protected:
    SkyMap map_;
};

/// An Environment also derives from this if it is alike in all directions, and samples them evenly.
class EvenSky {};

}  // namespace nacre
