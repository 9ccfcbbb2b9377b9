#pragma once

#include "core/math/frame.h"
#include "core/sampling/warp.h"

namespace nacre::generic {

/// The cone that a sphere fills, as one point or a pack of points outside it sees it.
template <class Real>
struct SphereCone {
    Vector3<Real> from_centre;
    Real sin;
    /// This is 1 - cos.
    Real height;
    Real height_per_sin_squared;

    /// `offset` leads from the centre to the point.
    SphereCone(const Vector3<Real>& offset, Real radius_squared) {
        const Real per_squared = 1 / length_squared(offset);
        const Real sin_squared = radius_squared * per_squared;
        from_centre = offset * sqrt(per_squared);
        sin = sqrt(sin_squared);
        height_per_sin_squared = 1 / (1 + sqrt(1 - sin_squared));
        height = sin_squared * height_per_sin_squared;
    }

    /// From too near the surface, or from within, the area is sampled instead.
    Bool<Real> can_be_sampled() const { return sin < 1 - 5e-7f; }
    Real pdf() const { return 1 / (2 * pi * height); }

    /// Gives the sphere's normal where a direction that is uniform in the cone meets it.
    Vector3<Real> sample_normal(const Pair<Real>& u) const {
        // A direction at an angle theta from the centre meets the sphere at alpha from the nearest point. The law of
        // sines gives alpha with no ray to intersect, so even the rim cannot be missed.
        const Real drop = u.x * height;
        const Real sin_incidence_squared = min(u.x * (2 - drop) * height_per_sin_squared, 1);
        const Real sin_incidence = sqrt(sin_incidence_squared);
        const Real cos_incidence = sqrt(1 - sin_incidence_squared);
        const Real sin_theta = sin_incidence * sin;
        const Real sin_alpha = sin_incidence * (1 - drop) - cos_incidence * sin_theta;
        const Real cos_alpha = cos_incidence * (1 - drop) + sin_incidence * sin_theta;
        return frame_around(from_centre).to_world(generic::spherical_direction(sin_alpha, cos_alpha, u.y));
    }
};

}  // namespace nacre::generic
