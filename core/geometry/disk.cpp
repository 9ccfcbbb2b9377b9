#include "core/geometry/quadric.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Disk final : public Quadric {
public:
    explicit Disk(const Settings& disk) : Quadric(disk, {}, {std::numbers::pi, 0, 0}) { measure_area(); }

    Cone normals(uint32_t /*part*/) const override {
        Surface centre;
        locate({}, {}, centre);
        return {centre.normal, 1};
    }

private:
    double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const override {
        const double distance = -origin.z / direction.z;
        return distance > 0 && distance <= reach && length_squared(origin + direction * distance) <= 1 ? distance
                                                                                                       : no_hit;
    }

    LocalPoint project(const Vec3d& point) const override { return {{point.x, point.y, 0}, {0, 0, 1}}; }

    Chart chart(const Vec3d& point) const override {
        const Vec3 flat(point);
        return {{length(flat), turns_of(flat.y, flat.x)},
                normalize_or(point, {1, 0, 0}),
                Vec3d{-point.y, point.x, 0} * (2 * std::numbers::pi)};
    }

    Vec3d sample_point(Vec2 u) const override {
        const auto [x, y] = sample_disk(u);
        return {x, y, 0};
    }
};

const Registration<Disk> registration("disk", "of radius 1, facing +z; u runs outwards and v around");

}  // namespace
}  // namespace nacre
