#pragma once

#include "core/math/vector.h"

namespace nacre {

/// An axis-aligned box, empty until it is extended.
struct Bounds {
    Vec3 lower{infinity, infinity, infinity};
    Vec3 upper{-infinity, -infinity, -infinity};

    void extend(const Vec3& point) {
        lower = min(lower, point);
        upper = max(upper, point);
    }

    bool empty() const { return !(lower.x <= upper.x); }
    Vec3 centre() const { return empty() ? Vec3{} : (lower + upper) * 0.5f; }
    /// The sphere about `centre` with this radius holds the box.
    float radius() const { return empty() ? 0 : length(upper - lower) / 2; }
};

/// The directions within an angle of an axis. The default holds them all.
struct Cone {
    Vec3 axis{0, 0, 1};
    float cos_angle = -1;
};

}  // namespace nacre
