// Quadrics whose unit shapes are written once, for one ray or a pack.
#pragma once

#include "core/geometry/quadric.h"
#include "core/simd/doubles.h"
#include "core/simd/ray_pack.h"

namespace nacre {
namespace generic {

inline constexpr double no_hit = std::numeric_limits<double>::infinity();

template <class Wide>
struct QuadricPoint {
    Vector3<Wide> position;
    /// It is a unit vector.
    Vector3<Wide> normal;
};

template <class Wide>
struct QuadricChart {
    Pair<Wide> uv;
    Vector3<Wide> dp_du;
    Vector3<Wide> dp_dv;
};

/// Gives the nearer and the farther distance at which a line is 1 from the origin. They are NaN if it never is.
template <class Wide>
std::array<Wide, 2> cross_unit_radius(const Vector3<Wide>& origin, const Vector3<Wide>& direction) {
    // Measuring from the closest approach avoids the cancellation in the school formula (Haines et al. 2019).
    const Wide per_squared = 1 / length_squared(direction);
    const Wide closest = -dot(origin, direction) * per_squared;
    const Wide half_chord = sqrt((1 - length_squared(scaled_add(direction, closest, origin))) * per_squared);
    return {closest - half_chord, closest + half_chord};
}

template <class Wide>
Vector3<Single<Wide>> quadric_normal(const Affine<Wide>& to_local, const Vector3<Wide>& local_normal) {
    return Vector3<Single<Wide>>(normalize(to_local.transposed(local_normal)));
}

template <class Wide, class Point, class Tangents>
void set_chart(const Affine<Wide>& to_world, const auto& chart, Point& surface, Tangents& tangents) {
    surface.uv = chart.uv;
    tangents.dp_du = Vector3<Single<Wide>>(to_world.vector(chart.dp_du));
    tangents.dp_dv = Vector3<Single<Wide>>(to_world.vector(chart.dp_dv));
}

}  // namespace generic

/// A Quadric also derives from this if packs of rays can meet it.
class PackedQuadric {
public:
    virtual ~PackedQuadric() = default;

    /// No point of it is further than this from the centre of its bounds.
    virtual float bounding_radius() const = 0;
    virtual Floats intersect_pack(const RayPack& rays, Floats reach) const = 0;
    virtual void describe_pack(const Vec3Pack& origin, const Vec3Pack& direction, Floats distance, Detail detail,
                               SurfacePack& surface, TangentsPack& tangents) const = 0;
};

/// `Unit` has Quadric's `nearest`, `project` and `chart` as static templates, and lies within 1 of the origin.
template <class Unit>
class QuadricOf : public Quadric, public PackedQuadric {
public:
    float bounding_radius() const final {
        return is_similarity(to_world(), 1e-6) ? static_cast<float>(length(to_world().x)) : bounds(0).radius();
    }

    Floats intersect_pack(const RayPack& rays, Floats reach) const final {
        const Affine<Doubles> inwards(to_local());
        return Floats(
            Unit::nearest(inwards.point(Wide3(rays.origin)), inwards.vector(Wide3(rays.direction)), Doubles(reach)));
    }

    void describe_pack(const Vec3Pack& origin, const Vec3Pack& direction, Floats distance, Detail detail,
                       SurfacePack& surface, TangentsPack& tangents) const final {
        const Affine<Doubles> outwards(to_world());
        const Affine<Doubles> inwards(to_local());
        const auto point = Unit::project(inwards.point(Wide3(origin) + Wide3(direction) * Doubles(distance)));
        const Vec3Pack normal = generic::quadric_normal(inwards, point.normal);
        generic::place_on_quadric(outwards.point(point.position), settings().flip_normals ? -normal : normal,
                                  least_clearance(), surface);
        if (detail.uv || detail.tangents) generic::set_chart(outwards, Unit::chart(point.position), surface, tangents);
    }

protected:
    QuadricOf(const Settings& settings, const Transform& placement, UnitShape unit)
        : Quadric(settings, placement, unit) {}

private:
    using Wide3 = Vector3<Doubles>;

    double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const final {
        return Unit::nearest(origin, direction, reach);
    }

    LocalPoint project(const Vec3d& point) const final {
        const auto [position, normal] = Unit::project(point);
        return {position, normal};
    }

    Chart chart(const Vec3d& point) const final {
        const auto [uv, dp_du, dp_dv] = Unit::chart(point);
        return {uv, dp_du, dp_dv};
    }
};

}  // namespace nacre
