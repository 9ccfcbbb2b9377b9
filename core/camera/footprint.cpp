#include "core/camera/footprint.h"

#include "core/camera/camera.h"
#include "core/geometry/surface.h"
#include "core/math/frame.h"

namespace nacre::filtering {

PixelCone::PixelCone(const Camera& camera) {
    // A step of one pixel would drown in the rounding of the rays.
    constexpr float step = 1.f / 64;
    const float pixels = step * static_cast<float>(camera.film().layout().width);
    const Ray centre = camera.ray({0.5f, 0.5f}, {0.5f, 0.5f});
    const Ray beside = camera.ray({0.5f + step, 0.5f}, {0.5f, 0.5f});
    origin_ = centre.origin;
    axis_ = centre.direction;
    width_at_origin_ = length(beside.origin - centre.origin) / pixels;
    spread_ = length(beside.direction - centre.direction) / pixels;
}

Footprint PixelCone::footprint_at(const Surface& surface) const {
    const Vec3 span = surface.position - origin_;
    const Vec3 view = spread_ > 0 ? normalize_or(span, axis_) : axis_;
    const float width = width_at_origin_ + spread_ * length(span);
    const Vec3 across = normalize_or(cross(surface.normal, view), Frame::around(surface.normal).s);
    constexpr float most_stretch = 64;
    const float stretch = 1 / std::max(std::abs(dot(surface.normal, view)), 1 / most_stretch);

    const float area = dot(cross(surface.dp_du, surface.dp_dv), surface.normal);
    const auto in_uv = [&](const Vec3& step) {
        if (area == 0) return Vec2{};
        return Vec2{dot(cross(step, surface.dp_dv), surface.normal) / area,
                    dot(cross(surface.dp_du, step), surface.normal) / area};
    };
    return {true,
            surface.position,
            surface.uv,
            width,
            in_uv(cross(across, surface.normal) * (width * stretch)),
            in_uv(across * width)};
}

}  // namespace nacre::filtering
