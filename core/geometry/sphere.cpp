#include "core/geometry/outline.h"
#include "core/geometry/quadric.h"
#include "core/math/frame.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Sphere final : public Quadric, public Outlined {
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
        : Quadric(sphere.flipped_if_mirrored(), translation(sphere.center) * scaling(Vec3d{1, 1, 1} * sphere.radius),
                  {4 * std::numbers::pi, -1, 1}),
          radius_(length(to_world().x)),
          per_radius_(static_cast<float>(1 / radius_)),
          is_round_(is_similarity(to_world(), 1e-12)),
          lights_a_cone_(is_similarity(to_world(), 1e-4) && !settings().flip_normals) {
        measure_area();
    }

    float sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const override {
        const auto view = view_from(from);
        if (!view) return Shape::sample_from(part, from, u, detail, surface);

        // A direction at an angle theta from the centre meets the sphere at alpha from the nearest point. The law of
        // sines gives alpha with no ray to intersect, so even the rim cannot be missed.
        const float drop = u.x * view->height;
        const float sin_incidence_squared = std::min(u.x * (2 - drop) * view->height_per_sin_squared, 1.f);
        const float sin_incidence = std::sqrt(sin_incidence_squared);
        const float cos_incidence = std::sqrt(1 - sin_incidence_squared);
        const float sin_theta = sin_incidence * view->sin;
        const float sin_alpha = sin_incidence * (1 - drop) - cos_incidence * sin_theta;
        const float cos_alpha = cos_incidence * (1 - drop) + sin_incidence * sin_theta;
        const Vec3 normal = Frame::around(view->from_centre).to_world(spherical_direction(sin_alpha, cos_alpha, u.y));
        if (is_round_ && !detail.uv && !detail.tangents) {
            // A Newton step brings the normal's length to 1 in double precision.
            const Vec3d exact(normal);
            place(to_world().origin + exact * (radius_ * (1.5 - 0.5 * length_squared(exact))), normal, surface);
        } else {
            locate(to_world().transposed(Vec3d(normal)), detail, surface);
        }
        return 1 / (2 * pi * view->height);
    }

    float pdf_from(const Vec3& from, const Surface& surface) const override {
        const auto view = view_from(from);
        return view ? 1 / (2 * pi * view->height) : Shape::pdf_from(from, surface);
    }

    std::optional<Outline> outline(uint32_t /*part*/) const override {
        if (!is_round_ || !lights_a_cone_) return std::nullopt;
        return Outline{Outline::Kind::sphere, Vec3(to_world().origin), {}, {}, static_cast<float>(sqr(radius_))};
    }

private:
    /// The cone that the sphere fills.
    struct View {
        Vec3 from_centre;
        float sin;
        /// 1 - cos.
        float height;
        float height_per_sin_squared;
    };

    /// Empty where the area is sampled instead.
    std::optional<View> view_from(const Vec3& from) const {
        const Vec3 offset(Vec3d(from) - to_world().origin);
        const float sin_squared = sqr(static_cast<float>(radius_)) / length_squared(offset);
        if (!lights_a_cone_ || !(sin_squared < 1 - 1e-6f)) return std::nullopt;
        const float sin = std::sqrt(sin_squared);
        const float ratio = 1 / (1 + std::sqrt(1 - sin_squared));
        return View{offset * (sin * per_radius_), sin, sin_squared * ratio, ratio};
    }

    double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const override {
        // Every shadow ray towards a glowing sphere ends outside it, and on its way in.
        const Vec3d end = origin + direction * reach;
        if (reach < no_hit && length_squared(end) > 1 && dot(end, direction) < 0) return no_hit;
        const auto [near, far] = cross_unit_radius(origin, direction);
        const double distance = near > 0 ? near : far;
        return distance > 0 && distance <= reach ? distance : no_hit;
    }

    LocalPoint project(const Vec3d& point) const override {
        const Vec3d unit = normalize_or(point, {0, 0, 1});
        return {unit, unit};
    }

    Chart chart(const Vec3d& point) const override {
        const double ring = std::max(std::sqrt(sqr(point.x) + sqr(point.y)), 1e-20);
        const auto [x, y, z] = Vec3(point);
        return {{turns_of(y, x), angle_of(static_cast<float>(ring), z) * inv_pi},
                Vec3d{-point.y, point.x, 0} * (2 * std::numbers::pi),
                Vec3d{point.z * point.x / ring, point.z * point.y / ring, -ring} * std::numbers::pi};
    }

    Vec3d sample_point(Vec2 u) const override { return Vec3d(sample_sphere(u)); }

    double radius_;
    float per_radius_;
    bool is_round_;
    bool lights_a_cone_;
};

const Registration<Sphere> registration("sphere", "exact, with its poles on z; to_world may stretch it");

}  // namespace
}  // namespace nacre
