// How a LightTree is descended, for one receiver or a pack.
#pragma once

#include "core/math/vector.h"
#include "core/sampling/rng.h"

namespace nacre::generic {

/// A sphere round a branch's lights, and a cone round their normals.
template <class Real>
struct LightBranch {
    Vector3<Real> centre;
    Vector3<Real> axis;
    Real radius;
    Real cone_chord;
    Real power;

    /// Estimates what it could give a point with this normal.
    [[gnu::always_inline]] Real importance(const Vector3<Real>& from, const Vector3<Real>& normal) const {
        // A branch's lights are mostly well inside its sphere. Weights that allow for a quarter of its radius, not all
        // of it, halve the variance in a hall of lamps.
        constexpr float spread = 0.25f;
        const Vector3<Real> span = from - centre;
        const Real squared = clamp(length_squared(span), 1e-20f, 1e20f);
        const Real per_distance = 1 / sqrt(squared);
        const Real per_squared = 1 / max(squared, sqr(spread * radius));
        const Real sin_sphere = radius * per_distance;

        // A cosine changes by no more than the chord of an angle, which gives a bound with no further root.
        const Real bound = dot(span, axis) * per_distance + cone_chord + sin_sphere;
        const Real emitting = min(max(bound - (1 - spread) * sin_sphere, bound * 0.125f), 1);
        // Either side may receive, and a shading normal may lean towards the light. A point in a medium has no normal.
        const Real least = select(length_squared(normal) > 0, Real(0.05f), 1);
        const Real receiving = min(abs(dot(span, normal)) * per_distance + spread * sin_sphere + least, 1);
        return power * max(emitting, 1e-3f) * receiving * per_squared;
    }
};

/// However faint a branch looks, a 24-bit number can still pick it. `total` is the importance of all the node's.
template <class Real>
Real branch_weight(Real importance, Real power, Real total) {
    return select(power > 0, importance + 1e-5f * total, 0);
}

/// Where few bits of the random number are left, this hashes new ones from it and from the place.
template <class Real>
void refresh_number(Real& u, Real& resolution, Index<Real> node, const Vector3<Real>& at) {
    const Bool<Real> is_spent = resolution <= 0x1p-9f;
    if (!any(is_spent)) return;
    const auto place = std::bit_cast<Index<Real>>(at.x + 1.3f * at.y + 1.7f * at.z);
    u = select(
        is_spent,
        generic::bits_to_unit(generic::combine_keys(generic::combine_keys(std::bit_cast<Index<Real>>(u), node), place)),
        u);
    resolution = select(is_spent, 1, resolution);
}

}  // namespace nacre::generic
