#include "io/pbrt/geometry.h"

namespace nacre::pbrt {

std::optional<Geometry> read_quadric(const Directive& shape, bool is_textured, bool is_lamp) {
    const std::string& type = shape.type();
    if (type != "sphere" && type != "cylinder" && type != "disk" && type != "cone" && type != "paraboloid" &&
        type != "hyperboloid")
        return std::nullopt;
    const double degrees = std::min(shape.number("phimax", 360), 360.);
    const double radius = type == "hyperboloid" ? 1 : shape.number("radius", 1);
    if (!(radius > 0)) shape.fail("its radius should be above 0");
    const auto revolved = [&](const char* profile, const Vec3d& start, const Vec3d& end,
                              std::optional<double> area_per_radian = {}) {
        Geometry geometry{Draft("shape", "quadric", shape.where)
                              .set("profile", profile)
                              .set("p0", start)
                              .set("p1", end)
                              .set("phi_max", degrees),
                          {},
                          {},
                          true};
        if (area_per_radian) geometry.area = *area_per_radian * radians(degrees);
        return geometry;
    };
    const auto heights = [&](double lowest, double highest) {
        const double one = shape.number("zmin", lowest);
        const double other = shape.number("zmax", highest);
        return std::pair(std::min(one, other), std::max(one, other));
    };

    if (type == "hyperboloid") return revolved("line", shape.vector("p1", {}), shape.vector("p2", {1, 1, 1}));
    if (type == "cone") return revolved("line", {radius, 0, 0}, {0, 0, shape.number("height", 1)});
    if (type == "paraboloid") {
        const auto [bottom, top] = heights(0, 1);
        if (!(bottom >= 0 && top > 0)) shape.fail("its zmin cannot be negative, and its zmax should be above 0");
        return revolved("parabola", {radius * std::sqrt(bottom / top), 0, bottom}, {radius, 0, top});
    }
    if (type == "cylinder") {
        const auto [bottom, top] = heights(-1, 1);
        return revolved("line", {radius, 0, bottom}, {radius, 0, top}, radius * (top - bottom));
    }
    if (type == "disk") {
        const double hole = shape.number("innerradius", 0);
        const double height = shape.number("height", 0);
        // Nacre's own disk is the better lamp, but has other uvs.
        if (hole == 0 && degrees == 360 && is_lamp && !is_textured)
            return Geometry{{"shape", "disk", shape.where},
                            translation({0, 0, height}) * scaling({radius, radius, radius}),
                            std::numbers::pi * sqr(radius),
                            true};
        return revolved("line", {radius, 0, height}, {hole, 0, height}, (sqr(radius) - sqr(hole)) / 2);
    }
    const auto [bottom, top] = heights(-radius, radius);
    // Turned over, Nacre's sphere has pbrt's v.
    if (bottom <= -radius && top >= radius && degrees == 360)
        return Geometry{{"shape", "sphere", shape.where},
                        scaling({radius, radius, -radius}),
                        4 * std::numbers::pi * sqr(radius),
                        true};
    const auto on_circle = [&](double z) {
        return Vec3d{std::sqrt(std::max(sqr(radius) - sqr(z), 0.)), 0, std::clamp(z, -radius, radius)};
    };
    return revolved("circle", on_circle(bottom), on_circle(top), radius * (on_circle(top).z - on_circle(bottom).z));
}

}  // namespace nacre::pbrt
