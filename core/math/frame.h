#pragma once

#include "core/math/vector.h"

namespace nacre {

/// A right-handed orthonormal basis. Local coordinates have `n` as +z.
struct Frame {
    Vec3 s{1, 0, 0};
    Vec3 t{0, 1, 0};
    Vec3 n{0, 0, 1};

    /// Duff et al. 2017, "Building an Orthonormal Basis, Revisited". Mitsuba's scenes depend on this very choice.
    static Frame around(const Vec3& n) {
        const float sign = std::copysign(1.f, n.z);
        const float a = -1 / (sign + n.z);
        const float b = n.x * n.y * a;
        return {{1 + sign * a * n.x * n.x, sign * b, -sign * n.x}, {b, sign + a * n.y * n.y, -n.y}, n};
    }

    /// With `s` as close to `tangent` as the normal allows.
    static Frame along(const Vec3& n, const Vec3& tangent) {
        const Vec3 flat = tangent - n * dot(n, tangent);
        const float squared = length_squared(flat);
        if (!(squared > 1e-8f * length_squared(tangent) + std::numeric_limits<float>::min())) return around(n);
        const Vec3 s = flat / std::sqrt(squared);
        return {s, cross(n, s), n};
    }

    Vec3 to_local(const Vec3& v) const { return {dot(v, s), dot(v, t), dot(v, n)}; }
    Vec3 to_world(const Vec3& v) const { return s * v.x + t * v.y + n * v.z; }
};

}  // namespace nacre
