#include "core/geometry/quadric.h"

#include "core/geometry/packed_quadric.h"
#include "core/scene/input_error.h"

namespace nacre {

Quadric::Quadric(const Settings& settings, const Transform& placement, UnitShape unit)
    : Shape(settings), to_world_(settings.to_world * placement), to_local_(to_world_.inverse()), unit_(unit) {
    if (!is_invertible(to_world_)) throw InputError("its transform flattens it to nothing");
    // Far above the errors of the double-precision steps, which scale with the shape's size and position.
    least_clearance_ =
        static_cast<float>(1e-10 * max_component(to_world_.magnitude({1, 1, 1}) + abs(to_world_.origin)));
}

Quadric::Roots Quadric::cross_unit_radius(const Vec3d& origin, const Vec3d& direction) {
    const auto [near, far] = generic::cross_unit_radius(origin, direction);
    return near <= far ? Roots{near, far} : Roots{};
}

double Quadric::stretch(const Vec3d& normal) const {
    return std::abs(to_world_.determinant()) / length(to_world_.transposed(normal));
}

void Quadric::measure_area() {
    // The midpoint rule: exact unless the shape is stretched, and then it only shares out samples among lights.
    const int steps = is_similarity(to_world_, 1e-6) ? 1 : 16;
    double sum = 0;
    for (int row = 0; row < steps; ++row) {
        for (int column = 0; column < steps; ++column) {
            const Vec2 u = Vec2{static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f} *
                           (1 / static_cast<float>(steps));
            sum += stretch(normalize(to_local_.transposed(project(sample_point(u)).normal)));
        }
    }
    area_ = static_cast<float>(unit_.area * sum / sqr(steps));
}

void Quadric::locate(const Vec3d& local, Detail detail, Surface& surface) const {
    const LocalPoint point = project(local);
    place(to_world_.point(point.position), generic::quadric_normal(to_local_, point.normal), surface);
    if (detail.uv || detail.tangents) generic::set_chart(to_world_, chart(point.position), surface, surface);
}

void Quadric::describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const {
    locate(to_local_.point(Vec3d(ray.origin) + Vec3d(ray.direction) * hit.distance), detail, surface);
}

Bounds Quadric::bounds(uint32_t /*part*/) const {
    const Vec3d centre = to_world_.point({0, 0, (unit_.bottom + unit_.top) / 2});
    Vec3d reach = to_world_.magnitude({1, 1, (unit_.top - unit_.bottom) / 2});
    reach += (abs(centre) + reach) * (4.0 * unit_roundoff);
    return {Vec3(centre - reach), Vec3(centre + reach)};
}

float Quadric::sample_area(uint32_t /*part*/, Vec2 u, Detail detail, Surface& surface) const {
    locate(sample_point(u), detail, surface);
    return area_pdf(surface);
}

float Quadric::area_pdf(const Surface& surface) const {
    return static_cast<float>(1 / (unit_.area * stretch(Vec3d(surface.normal))));
}

}  // namespace nacre
