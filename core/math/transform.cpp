#include "core/math/transform.h"

namespace nacre {

Transform translation(const Vec3d& by) { return {.origin = by}; }

Transform scaling(const Vec3d& by) { return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}, {}}; }

Transform rotation(const Vec3d& axis, double degrees) {
    // Quarter turns are made exact, so that an axis-aligned wall stays in its plane.
    const auto snap = [&](double value) { return std::fmod(degrees, 90) == 0 ? std::round(value) : value; };
    const double sin = snap(std::sin(radians(degrees)));
    const double cos = snap(std::cos(radians(degrees)));
    const auto rotate = [&](const Vec3d& v) {
        return v * cos + cross(axis, v) * sin + axis * (dot(axis, v) * (1 - cos));
    };
    return {rotate({1, 0, 0}), rotate({0, 1, 0}), rotate({0, 0, 1}), {}};
}

Transform look_along(const Vec3d& origin, const Vec3d& forward, const Vec3d& up) {
    const Vec3d z = normalize(forward);
    const Vec3d x = normalize(cross(up, z));
    return {x, cross(z, x), z, origin};
}

bool is_invertible(const Transform& transform) {
    const double volume_if_square = length(transform.x) * length(transform.y) * length(transform.z);
    return std::abs(transform.determinant()) > 1e-12 * volume_if_square;
}

bool is_similarity(const Transform& transform, double tolerance) {
    const auto& [x, y, z, origin] = transform;
    const double scale = dot(x, x);
    const Vec3d shear = abs(Vec3d{dot(x, y), dot(y, z), dot(z, x)});
    const Vec3d stretch = abs(Vec3d{0, dot(y, y) - scale, dot(z, z) - scale});
    return max_component(max(shear, stretch)) <= tolerance * scale;
}

}  // namespace nacre
