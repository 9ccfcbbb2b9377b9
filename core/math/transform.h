#pragma once

#include "core/math/vector.h"

namespace nacre {

/// An affine map, stored as the images of the three axes and of the origin.
template <class T>
struct Affine {
    using Vec = Vector3<T>;

    Vec x{1, 0, 0};
    Vec y{0, 1, 0};
    Vec z{0, 0, 1};
    Vec origin;

    template <class Other>
    explicit operator Affine<Other>() const {
        using To = Vector3<Other>;
        return {To(x), To(y), To(z), To(origin)};
    }

    Vec vector(const Vec& v) const { return generic::combine(x, y, z, v); }
    Vec point(const Vec& p) const { return vector(p) + origin; }
    /// Applies the transpose of the linear part. Called on a map's inverse, it carries normals along that map.
    Vec transposed(const Vec& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
    /// The linear part with every entry made positive, applied to `v`: a bound on how errors grow.
    Vec magnitude(const Vec& v) const { return abs(x) * v.x + abs(y) * v.y + abs(z) * v.z; }

    T determinant() const { return dot(x, cross(y, z)); }
    bool mirrors() const { return determinant() < 0; }

    /// Carries normals, up to their length, even where the map flattens space and so has no inverse.
    Affine for_normals() const {
        const T side = mirrors() ? -1 : 1;
        return {cross(y, z) * side, cross(z, x) * side, cross(x, y) * side, {}};
    }

    Affine inverse() const {
        const T scale = 1 / determinant();
        const Vec a = cross(y, z) * scale;
        const Vec b = cross(z, x) * scale;
        const Vec c = cross(x, y) * scale;
        Affine result{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {}};
        result.origin = -result.vector(origin);
        return result;
    }

    /// `inner` acts first.
    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.vector(inner.x), outer.vector(inner.y), outer.vector(inner.z), outer.point(inner.origin)};
    }
    friend bool operator==(const Affine&, const Affine&) = default;
};

/// Scenes compose their transforms in double precision, so that walls which should meet round to the same corners.
using Transform = Affine<double>;

Transform translation(const Vec3d& by);
Transform scaling(const Vec3d& by);
/// Right-handed. As in Mitsuba, an axis that is not a unit vector also distorts.
Transform rotation(const Vec3d& axis, double degrees);
/// Takes +z to `forward`, and +y towards `up`.
Transform look_along(const Vec3d& origin, const Vec3d& forward, const Vec3d& up);

bool is_invertible(const Transform& transform);
/// Whether it keeps angles, to a relative `tolerance`: it scales all directions alike.
bool is_similarity(const Transform& transform, double tolerance);

}  // namespace nacre
