// The geometry of a point on a triangle, for one point or a pack.
#pragma once

#include <array>

#include "core/math/frame.h"

namespace nacre::generic {

/// A mesh that has no texture coordinates gives these to each triangle.
inline constexpr std::array<Vec2, 3> default_uvs{{{0, 0}, {1, 0}, {0, 1}}};

/// Gives the value at a point with these barycentric weights, from those at the corners.
template <class Value, class Weights>
[[gnu::always_inline]] inline Value interpolate(const Value& first, const Value& second, const Value& third,
                                                const Weights& weights) {
    return first + ((second - first) * weights.x + (third - first) * weights.y);
}

template <class Real>
struct TriangleEdges {
    using Vec = Vector3<Real>;

    Vec corner;
    Vec first;
    Vec second;

    /// Gives a surface its position, its geometric normal and its clearance. `side` is -1 where the normal is flipped,
    /// and `slack` is that of a Detail.
    template <class Point>
    [[gnu::always_inline]] void locate(Pair<Real> weights, Real side, Real slack, Point& surface) const {
        const Vec perpendicular = cross(first, second);
        const Real twice_area = length(perpendicular);
        surface.normal = select(twice_area > 0, perpendicular * (side / twice_area), Vec{0, 0, 1});

        // The position and the next ray's origin are each rounded once at the corner's magnitude. All other errors,
        // here and in Embree's test, arise in differences and so scale with the triangle's extent.
        const Vec extent = abs(first) + abs(second);
        const Vec error = scaled_add(abs(corner), Real(3 * unit_roundoff), extent * (16 * unit_roundoff));
        const Real size = max_component(extent);
        surface.clearance = dot(abs(surface.normal), error) + unit_roundoff * size;

        const Real margin = max_component(error) + slack;
        const Real nearest_edge = min(min(weights.x, weights.y), 1 - weights.x - weights.y);
        const Bool<Real> is_on_edge = nearest_edge * twice_area < 2 * margin * size && twice_area > 0;
        if (any(is_on_edge)) [[unlikely]]
            weights = select(is_on_edge, away_from_edges(weights, margin / twice_area), weights);
        surface.position = corner + scaled_add(first, weights.x, second * weights.y);
    }

    /// Moves barycentric weights inwards, until the point is further from each edge than its own rounding error. A
    /// point on the very edge of a floor could otherwise round to the far side of the wall that stands there.
    [[gnu::noinline]] Pair<Real> away_from_edges(Pair<Real> weights, Real error_per_twice_area) const {
        const auto at_least_margin = [&](Real weight, const Vec& opposite_edge) {
            return max(weight, min(error_per_twice_area * length(opposite_edge), 1.f / 3));
        };
        const Real own = at_least_margin(1 - weights.x - weights.y, second - first);
        const Pair<Real> others{at_least_margin(weights.x, second), at_least_margin(weights.y, first)};
        return others * (1 / (own + others.x + others.y));
    }

    /// Takes the change in the texture coordinates along each edge.
    template <class Tangents>
    void set_tangents(const Pair<Real>& uv1, const Pair<Real>& uv2, const Vec& normal, Tangents& tangents) const {
        const Real determinant = uv1.x * uv2.y - uv1.y * uv2.x;
        const Bool<Real> is_flat = !(abs(determinant) > 1e-6f * abs(uv1.x * uv2.y) + 1e-20f);
        tangents.dp_du = (first * uv2.y - second * uv1.y) / determinant;
        tangents.dp_dv = (second * uv1.x - first * uv2.x) / determinant;
        if (!any(is_flat)) return;
        const Basis<Real> frame = frame_around(normal);
        tangents.dp_du = select(is_flat, frame.s, tangents.dp_du);
        tangents.dp_dv = select(is_flat, frame.t, tangents.dp_dv);
    }
};

/// Normalises an interpolated normal, or gives the geometric one where it has no length.
template <class Real>
Vector3<Real> shading_normal(const Vector3<Real>& interpolated, Real side, const Vector3<Real>& geometric) {
    return normalize_or(interpolated * side, geometric);
}

}  // namespace nacre::generic
