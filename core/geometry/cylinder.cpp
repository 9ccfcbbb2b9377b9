#include "core/geometry/quadric.h"
#include "core/math/frame.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Cylinder final : public Quadric {
public:
    struct Settings : Shape::Settings {
        Vec3d p0;
        Vec3d p1{0, 0, 1};
        float radius = 1;

        void declare(Parameters& parameters) {
            parameters.add(p0, "p0", "one end of the axis, before to_world");
            parameters.add(p1, "p1", "the other end");
            parameters.add(radius, "radius", "before to_world", positive);
            Shape::Settings::declare(parameters);
        }
    };

    explicit Cylinder(const Settings& cylinder) : Quadric(cylinder, placement(cylinder), {2 * std::numbers::pi, 0, 1}) {
        measure_area();
    }

private:
    static Transform placement(const Settings& cylinder) {
        const Vec3d axis = cylinder.p1 - cylinder.p0;
        if (axis == Vec3d{}) throw InputError("p0 and p1 are the same point");
        const Frame frame = Frame::around(Vec3(normalize(axis)));
        return {Vec3d(frame.s) * cylinder.radius, Vec3d(frame.t) * cylinder.radius, axis, cylinder.p0};
    }

    double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const override {
        const auto [near, far] = cross_unit_radius({origin.x, origin.y, 0}, {direction.x, direction.y, 0});
        for (const double distance : {near, far}) {
            const double height = origin.z + direction.z * distance;
            if (distance > 0 && distance <= reach && height >= 0 && height <= 1) return distance;
        }
        return no_hit;
    }

    LocalPoint project(const Vec3d& point) const override {
        const Vec3d outwards = normalize_or(Vec3d{point.x, point.y, 0}, {1, 0, 0});
        return {{outwards.x, outwards.y, point.z}, outwards};
    }

    Chart chart(const Vec3d& point) const override {
        const auto [x, y, z] = Vec3(point);
        return {{turns_of(y, x), z}, Vec3d{-point.y, point.x, 0} * (2 * std::numbers::pi), {0, 0, 1}};
    }

    Vec3d sample_point(Vec2 u) const override { return Vec3d(spherical_direction(1, u.y, u.x)); }
};

const Registration<Cylinder> registration("cylinder", "exact, with open ends");

}  // namespace
}  // namespace nacre
