#include "core/geometry/outline.h"
#include "core/geometry/packed_quadric.h"
#include "core/geometry/sphere_cone.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

struct UnitSphere {
    template <class Wide>
    static Wide nearest(const Vector3<Wide>& origin, const Vector3<Wide>& direction, Wide reach) {
        using namespace generic;
        // Every shadow ray towards a glowing sphere ends outside it, and on its way in.
        const Vector3<Wide> end = scaled_add(direction, reach, origin);
        const Bool<Wide> may_reach = !(reach < no_hit && length_squared(end) > 1 && dot(end, direction) < 0);
        if (!any(may_reach)) return no_hit;
        const auto [near, far] = cross_unit_radius(origin, direction);
        const Wide distance = select(near > 0, near, far);
        return select(may_reach && distance > 0 && distance <= reach, distance, no_hit);
    }

    template <class Wide>
    static generic::QuadricPoint<Wide> project(const Vector3<Wide>& point) {
        const Vector3<Wide> unit = normalize_or(point, {0, 0, 1});
        return {unit, unit};
    }

    template <class Wide>
    static generic::QuadricChart<Wide> chart(const Vector3<Wide>& point) {
        using namespace generic;
        const Wide ring = max(sqrt(sqr(point.x) + sqr(point.y)), 1e-20);
        const auto [x, y, z] = Vector3<Single<Wide>>(point);
        return {{generic::turns_of(y, x), generic::angle_of(static_cast<Single<Wide>>(ring), z) * inv_pi},
                Vector3<Wide>{-point.y, point.x, 0} * (2 * std::numbers::pi),
                Vector3<Wide>{point.z * point.x / ring, point.z * point.y / ring, -ring} * std::numbers::pi};
    }
};

class Sphere final : public QuadricOf<UnitSphere>, public Outlined {
public:
    struct Settings : Shape::Settings {
        Vec3d center;
        float radius = 1;

        void declare(Parameters& parameters) {
            parameters.add(center, "center", "before to_world");
            parameters.add(radius, "radius", "before to_world", positive);
            Shape::Settings::declare(parameters);
        }
    };

    explicit Sphere(const Settings& sphere)
        : QuadricOf(sphere.flipped_if_mirrored(), translation(sphere.center) * scaling(Vec3d{1, 1, 1} * sphere.radius),
                    {4 * std::numbers::pi, -1, 1}),
          radius_(length(to_world().x)),
          is_round_(is_similarity(to_world(), 1e-12)),
          lights_a_cone_(is_similarity(to_world(), 1e-4) && !settings().flip_normals) {
        measure_area();
    }

    float sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const override {
        const auto view = view_from(from);
        if (!view) return Shape::sample_from(part, from, u, detail, surface);

        const Vec3 normal = view->sample_normal(u);
        if (is_round_ && !detail.uv && !detail.tangents) {
            // A Newton step brings the normal's length to 1 in double precision.
            const Vec3d exact(normal);
            place(to_world().origin + exact * (radius_ * (1.5 - 0.5 * length_squared(exact))), normal, surface);
        } else {
            locate(to_world().transposed(Vec3d(normal)), detail, surface);
        }
        return view->pdf();
    }

    float pdf_from(const Vec3& from, const Surface& surface) const override {
        const auto view = view_from(from);
        return view ? view->pdf() : Shape::pdf_from(from, surface);
    }

    bool samples_near_side() const override { return lights_a_cone_; }

    std::optional<Outline> outline(uint32_t /*part*/) const override {
        if (!is_round_ || !lights_a_cone_) return std::nullopt;
        return Outline{Outline::Kind::sphere, Vec3(to_world().origin), {}, {}, static_cast<float>(sqr(radius_))};
    }

private:
    /// It is empty where the area is sampled instead.
    std::optional<generic::SphereCone<float>> view_from(const Vec3& from) const {
        const generic::SphereCone cone(Vec3(Vec3d(from) - to_world().origin), static_cast<float>(sqr(radius_)));
        return lights_a_cone_ && cone.can_be_sampled() ? std::optional(cone) : std::nullopt;
    }

    Vec3d sample_point(Vec2 u) const override { return Vec3d(sample_sphere(u)); }

    double radius_;
    bool is_round_;
    bool lights_a_cone_;
};

const Registration<Sphere> registration("sphere", "exact, with its poles on z; to_world may stretch it");

}  // namespace
}  // namespace nacre
