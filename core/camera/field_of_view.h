#pragma once

#include "core/scene/parameters.h"

namespace nacre {

/// How wide a camera sees or a projector shines.
struct FieldOfView {
    enum class Axis { x, y, diagonal, smaller, larger };

    float degrees = 0;
    bool is_given = false;
    Axis axis = Axis::x;
    std::string_view focal_length;

    void declare(Parameters& parameters);
    /// Gives half of the picture's width at a distance of 1. `aspect` is its height over its width.
    double half_width(double aspect) const;
};

}  // namespace nacre
