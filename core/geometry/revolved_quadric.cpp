#include "core/geometry/quadric.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

enum class Profile { line, circle, parabola };

/// A curve from t = 0 to 1. Its height is linear in t, and the square of its distance from the z axis is quadratic.
struct Meridian {
    Vec3d start;
    Vec3d step;
    double quadratic;
    double linear;

    Meridian(Profile profile, const Vec3d& p0, const Vec3d& p1)
        : start(p0),
          step(p1 - p0),
          quadratic(profile == Profile::line     ? squared_radius(step)
                    : profile == Profile::circle ? -sqr(step.z)
                                                 : 0),
          linear(squared_radius(p1) - squared_radius(p0) - quadratic) {}

    static double squared_radius(const Vec3d& point) { return sqr(point.x) + sqr(point.y); }
    double radius(double t) const {
        return std::sqrt(std::max((quadratic * t + linear) * t + squared_radius(start), 0.));
    }
    /// It is the radius times its derivative, which stays finite at a pole.
    double flare(double t) const { return quadratic * t + linear / 2; }
    double area_per_radian(double t) const { return std::hypot(radius(t) * step.z, flare(t)); }

    /// Simpson's rule is exact for spheres, cones, cylinders and disks.
    double area_up_to(double t) const {
        constexpr int steps = 32;
        double sum = area_per_radian(0) + area_per_radian(t);
        for (int i = 1; i < steps; ++i) sum += (i % 2 == 1 ? 4 : 2) * area_per_radian(t * i / steps);
        return sum * t / (3 * steps);
    }
};

class RevolvedQuadric final : public Quadric {
public:
    struct Settings : Shape::Settings {
        Profile profile = Profile::line;
        Vec3d p0{1, 0, 0};
        Vec3d p1{0, 0, 1};
        float phi_max = 360;

        void declare(Parameters& parameters) {
            parameters.choice(
                profile, "profile",
                "a line sweeps a cone, a cylinder, a ring or a hyperboloid; the others are centred on the z axis",
                {"line", "circle", "parabola"});
            parameters.add(p0, "p0", "the end of the profile where v is 0");
            parameters.add(p1, "p1", "its other end; the front faces outwards if this one is higher");
            parameters.add(phi_max, "phi_max", "the degrees through which it turns about z", {1e-3, 360});
            Shape::Settings::declare(parameters);
        }
    };

    explicit RevolvedQuadric(const Settings& settings) : RevolvedQuadric(settings, size_of(settings)) {}

private:
    RevolvedQuadric(const Settings& settings, double size)
        : RevolvedQuadric(settings, size, {settings.profile, settings.p0 / size, settings.p1 / size}) {}

    RevolvedQuadric(const Settings& settings, double size, const Meridian& meridian)
        : Quadric(settings, scaling({size, size, size}),
                  {meridian.area_up_to(1) * radians(settings.phi_max), std::min(settings.p0.z, settings.p1.z) / size,
                   std::max(settings.p0.z, settings.p1.z) / size}),
          meridian_(meridian),
          profile_(settings.profile),
          phi_max_(radians(settings.phi_max)) {
        measure_area();
    }

    /// Gives the largest radius.
    static double size_of(const Settings& settings) {
        const Meridian meridian(settings.profile, settings.p0, settings.p1);
        const bool is_ring = settings.profile == Profile::line && cross(settings.p0, settings.p1).z == 0;
        if (!(meridian.area_up_to(1) > 0)) throw InputError("p0 and p1 sweep no area");
        if (meridian.step.z == 0 &&
            (!is_ring || meridian.flare(0) * meridian.flare(1) < -1e-12 * sqr(meridian.quadratic)))
            throw InputError(
                "where p0 and p1 are equally high, the profile must be a line that leads straight away from the axis");
        const double widest =
            meridian.quadratic < 0 ? std::clamp(-meridian.linear / (2 * meridian.quadratic), 0., 1.) : 0;
        return std::max({meridian.radius(0), meridian.radius(widest), meridian.radius(1)});
    }

    double t_of(const Vec3d& point) const {
        if (meridian_.step.z != 0) return (point.z - meridian_.start.z) / meridian_.step.z;
        return (std::hypot(point.x, point.y) - meridian_.radius(0)) / (meridian_.radius(1) - meridian_.radius(0));
    }

    double start_angle(double t) const {
        const Vec3d point = meridian_.start + meridian_.step * t;
        return std::atan2(point.y, point.x);
    }

    double phi_of(const Vec3d& point, double t) const {
        const double phi = std::atan2(point.y, point.x) - start_angle(t);
        return phi < 0 ? phi + full_turn : phi;
    }

    Roots crossings(const Vec3d& origin, const Vec3d& direction) const {
        if (meridian_.step.z == 0) return {(meridian_.start.z - origin.z) / direction.z};
        // Starting from the point nearest to the shape keeps the discriminant's digits.
        const double skipped = dot(meridian_.start - origin, direction) / length_squared(direction);
        const Vec3d from = origin + direction * skipped;
        const double t = t_of(from);
        const double rate = direction.z / meridian_.step.z;
        const double a = Meridian::squared_radius(direction) - meridian_.quadratic * sqr(rate);
        const double half_b = from.x * direction.x + from.y * direction.y - meridian_.flare(t) * rate;
        const double c = Meridian::squared_radius(from) - Meridian::squared_radius(meridian_.start) -
                         (meridian_.quadratic * t + meridian_.linear) * t;
        const double discriminant = sqr(half_b) - a * c;
        if (discriminant < 0) return {};
        const double q = -half_b - std::copysign(std::sqrt(discriminant), half_b);
        return {skipped + std::min(q / a, c / q), skipped + std::max(q / a, c / q)};
    }

    double nearest(const Vec3d& origin, const Vec3d& direction, double reach) const override {
        const auto [near, far] = crossings(origin, direction);
        for (const double distance : {near, far}) {
            if (!(distance > 0 && distance <= reach && distance < no_hit)) continue;
            const Vec3d point = origin + direction * distance;
            const double t = t_of(point);
            if (t >= 0 && t <= 1 && phi_of(point, t) <= phi_max_) return distance;
        }
        return no_hit;
    }

    LocalPoint project(const Vec3d& point) const override {
        const double rise = meridian_.step.z;
        if (rise == 0) return {{point.x, point.y, meridian_.start.z}, {0, 0, meridian_.flare(0.5) < 0 ? 1. : -1.}};
        // Two of Newton's steps along the gradient of the implicit form take a float's error to a double's.
        Vec3d on = point;
        Vec3d gradient;
        for (int step = 0; step < 2; ++step) {
            const double t = t_of(on);
            gradient = {on.x, on.y, -meridian_.flare(t) / rise};
            const double excess = Meridian::squared_radius(on) - Meridian::squared_radius(meridian_.start) -
                                  (meridian_.quadratic * t + meridian_.linear) * t;
            if (length_squared(gradient) > 0) on = on - gradient * (excess / (2 * length_squared(gradient)));
        }
        return {on, normalize_or(gradient * rise, {0, 0, 1})};
    }

    Chart chart(const Vec3d& point) const override {
        const double t = std::clamp(t_of(point), 0., 1.);
        const double spread = meridian_.flare(t) / std::max(Meridian::squared_radius(point), 1e-24);
        Vec3d dp_dv{point.x * spread, point.y * spread, meridian_.step.z};
        double v = t;
        if (profile_ == Profile::circle) {
            const auto latitude = [&](double at) {
                return std::atan2(meridian_.flare(at), meridian_.radius(at) * std::abs(meridian_.step.z));
            };
            const double arc = latitude(0) - latitude(1);
            v = (latitude(0) - latitude(t)) / arc;
            dp_dv = normalize(dp_dv) * (arc * meridian_.area_per_radian(0) / std::abs(meridian_.step.z));
        }
        return {{static_cast<float>(phi_of(point, t) / phi_max_), static_cast<float>(v)},
                Vec3d{-point.y, point.x, 0} * phi_max_,
                dp_dv};
    }

    Vec3d sample_point(Vec2 u) const override {
        const double wanted = u.y * meridian_.area_up_to(1);
        double t = 0.5;
        for (int step = 0; step < 32; ++step) {
            const double change = (meridian_.area_up_to(t) - wanted) / std::max(meridian_.area_per_radian(t), 1e-12);
            t = std::clamp(t - change, t / 2, (1 + t) / 2);
            if (std::abs(change) < 1e-7) break;
        }
        const double angle = start_angle(t) + u.x * phi_max_;
        return {meridian_.radius(t) * std::cos(angle), meridian_.radius(t) * std::sin(angle),
                meridian_.start.z + meridian_.step.z * t};
    }

    Meridian meridian_;
    Profile profile_;
    double phi_max_;
};

const Registration<RevolvedQuadric> registration(
    "quadric", "exact: a profile turned about z, as for a cone or a part of a sphere");

}  // namespace
}  // namespace nacre
