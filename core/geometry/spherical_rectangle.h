#pragma once

#include "core/math/vector.h"

namespace nacre {

/// A rectangle as a point sees it, sampled uniformly in solid angle (Ureña, Fajardo and King 2013).
class SphericalRectangle {
public:
    /// The rectangle runs from `lower` to `upper` in a plane at `height`, with the origin at the point's foot.
    SphericalRectangle(Vec2 lower, Vec2 upper, float height);

    /// The angles are good to about 3e-7, so a smaller solid angle would not be known to a part in a thousand.
    bool can_be_sampled() const { return solid_angle_ > 1e-3f && solid_angle_ < 6.28f; }
    float pdf() const { return 1 / solid_angle_; }
    /// A point as shares of the way from `lower` to `upper`.
    Vec2 sample(Vec2 u) const;

private:
    /// Signed, of the part of the rectangle's strip that lies between 0 and x.
    float solid_angle_up_to(double x) const;

    // In units of the height.
    double x0_;
    double x1_;
    double y0_;
    double y1_;
    float start_;
    float solid_angle_;
};

}  // namespace nacre
