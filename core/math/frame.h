#pragma once

#include "core/math/vector.h"

namespace nacre {

namespace generic {

/// Duff et al. 2017, "Building an Orthonormal Basis, Revisited". Mitsuba's scenes depend on this very choice.
template <class Real>
Basis<Real> frame_around(const Vector3<Real>& n) {
    const Real sign = copysign(Real(1), n.z);
    const Real a = -1 / (sign + n.z);
    const Real b = n.x * n.y * a;
    return {{1 + sign * a * n.x * n.x, sign * b, -sign * n.x}, {b, sign + a * n.y * n.y, -n.y}, n};
}

template <class Real>
Basis<Real> frame_along(const Vector3<Real>& n, const Vector3<Real>& tangent) {
    const Vector3<Real> flat = tangent - n * dot(n, tangent);
    const Real squared = length_squared(flat);
    const Bool<Real> is_lost = !(squared > 1e-8f * length_squared(tangent) + smallest<Real>);
    Vector3<Real> s = flat / sqrt(squared);
    if (any(is_lost)) s = select(is_lost, frame_around(n).s, s);
    return {s, cross(n, s), n};
}

}  // namespace generic

/// A right-handed orthonormal basis. Local coordinates have `n` as +z.
struct Frame {
    Vec3 s{1, 0, 0};
    Vec3 t{0, 1, 0};
    Vec3 n{0, 0, 1};

    static Frame around(const Vec3& n) { return generic::frame_around(n); }
    /// `s` lies as close to `tangent` as the normal allows.
    static Frame along(const Vec3& n, const Vec3& tangent) { return generic::frame_along(n, tangent); }

    Vec3 to_local(const Vec3& v) const { return {dot(v, s), dot(v, t), dot(v, n)}; }
    Vec3 to_world(const Vec3& v) const { return generic::combine(s, t, n, v); }
};

}  // namespace nacre
