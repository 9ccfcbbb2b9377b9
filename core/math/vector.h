// Points, directions and normals all use these two types.
#pragma once

#include <type_traits>

#include "core/math/scalar.h"

namespace nacre {

struct Vec2 {
    float x = 0;
    float y = 0;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
    friend constexpr bool operator==(Vec2, Vec2) = default;
};

template <class T>
struct Vector3 {
    T x = 0;
    T y = 0;
    T z = 0;

    template <class Other>
    constexpr explicit operator Vector3<Other>() const {
        return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
    }

    constexpr Vector3 operator-() const { return {-x, -y, -z}; }
    constexpr Vector3& operator+=(const Vector3& b) { return *this = *this + b; }

    friend constexpr Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator*(const Vector3& a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vector3 operator*(T s, const Vector3& a) { return a * s; }
    friend constexpr Vector3 operator/(const Vector3& a, T s) { return a * (1 / s); }
    friend bool operator==(const Vector3&, const Vector3&) = default;

    friend constexpr T dot(const Vector3& a, const Vector3& b) {
        using generic::multiply_add;
        return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
    }
    friend constexpr Vector3 cross(const Vector3& a, const Vector3& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend constexpr T length_squared(const Vector3& a) { return dot(a, a); }
    friend T length(const Vector3& a) {
        using std::sqrt;
        return sqrt(dot(a, a));
    }
    friend Vector3 normalize(const Vector3& a) { return a / length(a); }
    /// The direction of `a`, or `fallback` where it has none.
    friend Vector3 normalize_or(const Vector3& a, const Vector3& fallback) {
        using generic::select, std::sqrt;
        const T squared = dot(a, a);
        return select(squared > generic::smallest<T>, a / sqrt(squared), fallback);
    }

    friend Vector3 abs(const Vector3& a) {
        using std::abs;
        return {abs(a.x), abs(a.y), abs(a.z)};
    }
    friend constexpr Vector3 min(const Vector3& a, const Vector3& b) {
        return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
    }
    friend constexpr Vector3 max(const Vector3& a, const Vector3& b) {
        return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
    }
    friend constexpr T max_component(const Vector3& a) {
        using std::max;
        return max(max(a.x, a.y), a.z);
    }
    friend bool is_finite(const Vector3& a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

    /// `a` or its opposite, whichever lies on the side of `side`.
    friend Vector3 facing(const Vector3& a, const Vector3& side) {
        using std::copysign;
        return a * copysign(T{1}, dot(a, side));
    }
    /// The mirror image of `w` about the unit vector `normal`; both point away from the surface.
    friend constexpr Vector3 reflect(const Vector3& w, const Vector3& normal) {
        return 2 * dot(w, normal) * normal - w;
    }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

namespace generic {

/// a s + b.
template <class Real>
constexpr Vector3<Real> scaled_add(const Vector3<Real>& a, Real s, const Vector3<Real>& b) {
    return {multiply_add(a.x, s, b.x), multiply_add(a.y, s, b.y), multiply_add(a.z, s, b.z)};
}

/// The vector that has these coordinates along three axes.
template <class Real>
constexpr Vector3<Real> combine(const Vector3<Real>& x, const Vector3<Real>& y, const Vector3<Real>& z,
                                const Vector3<Real>& coordinates) {
    return scaled_add(x, coordinates.x, scaled_add(y, coordinates.y, z * coordinates.z));
}

}  // namespace generic

}  // namespace nacre
