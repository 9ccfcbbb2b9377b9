#pragma once

#include "core/math/vector.h"

namespace nacre {

class Camera;
struct Surface;

namespace filtering {

/// The patch of a surface that one pixel covers: an ellipse round a point.
struct Footprint {
    /// Outside a scene there is no pixel, and a material should then be its mean over the surface.
    bool is_known = false;
    Vec3 position;
    Vec2 uv;
    /// The distance from one pixel to the next, across the view, in the scene's units.
    float width = 0;
    /// The ellipse's two diameters, as steps in uv. The major one is stretched by the slant of the view.
    Vec2 major_axis;
    Vec2 minor_axis;

    /// The area of the parallelogram of those two.
    float uv_area() const { return std::abs(major_axis.x * minor_axis.y - major_axis.y * minor_axis.x); }
};

/// How a camera's pixels widen with distance. As in pbrt-v4 (section 10.1.1), a point that is seen indirectly is given
/// the footprint that it would have if the camera faced it. So a material is the same to every path and integrator.
class PixelCone {
public:
    explicit PixelCone(const Camera& camera);

    /// The surface must have its uv and its tangents.
    Footprint footprint_at(const Surface& surface) const;

private:
    Vec3 origin_;
    Vec3 axis_;
    float width_at_origin_;
    /// This is in radians, and 0 where the rays are parallel.
    float spread_;
};

}  // namespace filtering
}  // namespace nacre
