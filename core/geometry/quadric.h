#pragma once

#include "core/geometry/shape.h"

namespace nacre {
namespace generic {

/// Gives a surface the fields that every one has, from a point of a quadric and its normal in world space.
template <class Point, class Wide>
void place_on_quadric(const Vector3<Wide>& position, const Vector3<Single<Wide>>& normal, float least_clearance,
                      Point& surface) {
    surface.position = Vector3<Single<Wide>>(position);
    surface.normal = surface.shading_normal = normal;
    surface.clearance = 3 * unit_roundoff * dot(abs(normal), abs(surface.position)) + least_clearance;
}

}  // namespace generic

/// An exact unit shape under any invertible transform. Rays meet it in double precision, so that a sphere as large as
/// a landscape still has a clean surface.
class Quadric : public Shape {
public:
    /// The distance to the nearest hit within the ray's reach; infinite where there is none.
    float intersect(const Vec3& origin, const Vec3& direction, float reach) const {
        return static_cast<float>(nearest(to_local_.point(Vec3d(origin)), to_local_.vector(Vec3d(direction)), reach));
    }

    void describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const override;
    float area(uint32_t /*part*/) const override { return area_; }
    Bounds bounds(uint32_t part) const override;
    float sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const override;
    float area_pdf(const Surface& surface) const override;

protected:
    struct LocalPoint {
        Vec3d position;
        /// A unit vector.
        Vec3d normal;
    };

    struct Chart {
        Vec2 uv;
        Vec3d dp_du;
        Vec3d dp_dv;
    };

    /// The unit shape has this area, and lies within -1 to 1 in x and y and between these heights.
    struct UnitShape {
        double area;
        double bottom;
        double top;
    };

    static constexpr double no_hit = std::numeric_limits<double>::infinity();

    /// `placement` acts before the settings' `to_world`.
    Quadric(const Settings& settings, const Transform& placement, UnitShape unit);

    // A subclass describes its unit shape with these four.
    virtual double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const = 0;
    /// The point of the shape nearest to one that is almost on it.
    virtual LocalPoint project(const Vec3d& point) const = 0;
    virtual Chart chart(const Vec3d& point) const = 0;
    /// Uniform by area.
    virtual Vec3d sample_point(Vec2 u) const = 0;

    /// The last step of a subclass's constructor.
    void measure_area();
    void locate(const Vec3d& local, Detail detail, Surface& surface) const;
    /// The fields that every surface has, from a point and its outward normal in world space.
    void place(const Vec3d& position, const Vec3& normal, Surface& surface) const {
        generic::place_on_quadric(position, settings().flip_normals ? -normal : normal, least_clearance_, surface);
        surface.shape = this;
    }

    const Transform& to_world() const { return to_world_; }
    const Transform& to_local() const { return to_local_; }
    float least_clearance() const { return least_clearance_; }

    struct Roots {
        double near = no_hit;
        double far = no_hit;
    };

    /// Where the line is at distance 1 from the origin.
    static Roots cross_unit_radius(const Vec3d& origin, const Vec3d& direction);

private:
    /// By how much the transform multiplies an area with this normal, which is given in world space.
    double stretch(const Vec3d& normal) const;

    Transform to_world_;
    Transform to_local_;
    UnitShape unit_;
    float least_clearance_;
    float area_ = 0;
};

}  // namespace nacre
