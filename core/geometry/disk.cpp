#include "core/geometry/outline.h"
#include "core/geometry/packed_quadric.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

struct UnitDisk {
    template <class Wide>
    static Wide nearest(const Vector3<Wide>& origin, const Vector3<Wide>& direction, Wide reach) {
        using namespace generic;
        const Wide distance = -origin.z / direction.z;
        return select(distance > 0 && distance <= reach && length_squared(scaled_add(direction, distance, origin)) <= 1,
                      distance, no_hit);
    }

    template <class Wide>
    static generic::QuadricPoint<Wide> project(const Vector3<Wide>& point) {
        return {{point.x, point.y, 0}, {0, 0, 1}};
    }

    template <class Wide>
    static generic::QuadricChart<Wide> chart(const Vector3<Wide>& point) {
        const Vector3<generic::Single<Wide>> flat(point);
        return {{length(flat), generic::turns_of(flat.y, flat.x)},
                normalize_or(point, {1, 0, 0}),
                Vector3<Wide>{-point.y, point.x, 0} * (2 * std::numbers::pi)};
    }
};

class Disk final : public QuadricOf<UnitDisk>, public Outlined {
public:
    explicit Disk(const Settings& disk) : QuadricOf(disk, {}, {std::numbers::pi, 0, 0}) { measure_area(); }

    std::optional<Outline> outline(uint32_t /*part*/) const override {
        return Outline{Outline::Kind::disk, Vec3(to_world().origin), Vec3(to_world().x), Vec3(to_world().y), 0};
    }

    Cone normals(uint32_t /*part*/) const override {
        Surface centre;
        locate({}, {}, centre);
        return {centre.normal, 1};
    }

private:
    Vec3d sample_point(Vec2 u) const override {
        const auto [x, y] = sample_disk(u);
        return {x, y, 0};
    }
};

const Registration<Disk> registration("disk", "of radius 1, facing +z; u runs outwards and v around");

}  // namespace
}  // namespace nacre
