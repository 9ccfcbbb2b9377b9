#include "core/geometry/curves.h"

#include <fmt/format.h>

#include "core/math/frame.h"
#include "core/sampling/warp.h"
#include "core/scene/input_error.h"

namespace nacre {
namespace {

struct Weights {
    std::array<float, 4> value;
    std::array<float, 4> derivative;
};

Weights weights_at(Curves::Basis basis, float t) {
    const float s = 1 - t;
    if (basis == Curves::Basis::linear) return {{s, t}, {-1, 1}};
    if (basis == Curves::Basis::bezier) {
        return {{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t},
                {-3 * s * s, 3 * s * (s - 2 * t), 3 * t * (2 * s - t), 3 * t * t}};
    }
    return {{s * s * s / 6, 2.f / 3 - t * t * (1 - t / 2), 2.f / 3 - s * s * (1 - s / 2), t * t * t / 6},
            {-s * s / 2, t * (1.5f * t - 2), s * (2 - 1.5f * s), t * t / 2}};
}

}  // namespace

Curves::Curves(const Settings& settings, Basis basis, const std::vector<Strand>& strands, bool has_tangents)
    : Shape(settings), basis_(basis), has_tangents_(has_tangents) {
    if (!settings.media.empty() || settings.flip_normals)
        throw InputError("a curve has no inside, so it takes no medium and no flip_normals");
    if (strands.empty()) throw InputError("it has no curves");
    for (const Strand& strand : strands) {
        const size_t step = basis == Basis::bezier ? 3 : 1;
        if (strand.size() < points_per_segment() || (strand.size() - 1) % step != 0) {
            throw InputError(fmt::format("its curve number {} has {} points, and needs at least {}{}",
                                         &strand - strands.data() + 1, strand.size(), points_per_segment(),
                                         step > 1 ? ", then three more for each segment" : ""));
        }
        for (size_t first = 0; first + points_per_segment() <= strand.size(); first += step)
            segments_.push_back(static_cast<uint32_t>(points_.size() + first));
        for (const auto& [position, radius] : strand) {
            points_.push_back({Vec3(settings.to_world.point(Vec3d(position))), radius});
            if (!is_finite(points_.back().position) || max_component(abs(points_.back().position)) > 1e18f ||
                !(radius >= 0 && radius < 1e18f))
                throw InputError("a point is not finite, or its radius is negative");
        }
    }
}

Curves::Section Curves::section(uint32_t segment, float t) const {
    const auto [value, derivative] = weights_at(basis_, t);
    const ControlPoint* const points = &points_[segments_[segment]];
    Section result{{points->position, 0}, {}};
    for (size_t i = 0; i < points_per_segment(); ++i) {
        const Vec3 offset = points[i].position - points->position;
        result.value = {result.value.position + offset * value[i], result.value.radius + points[i].radius * value[i]};
        result.derivative = {result.derivative.position + offset * derivative[i],
                             result.derivative.radius + points[i].radius * derivative[i]};
    }
    return result;
}

void Curves::locate(uint32_t segment, float t, const Vec3& outwards, Surface& surface) const {
    const auto [centre, rate] = section(segment, t);
    const Vec3 axis = normalize_or(rate.position, {0, 0, 1});
    const Vec3 seam = normalize_or(cross(axis, Vec3{0, 0, 1}), cross(axis, Vec3{0, 1, 0}));
    const Vec3 radial = normalize_or(outwards - axis * dot(outwards, axis), seam);
    // Only a linear curve has round ends and joints.
    const bool is_on_ball = basis_ == Basis::linear && (t <= 0 || t >= 1);
    surface.normal = surface.shading_normal =
        is_on_ball ? normalize_or(outwards, radial)
                   : normalize_or(radial * length(rate.position) - axis * rate.radius, radial);
    // A cone between two balls touches each off its equator.
    surface.position = centre.position + (basis_ == Basis::linear ? surface.normal : radial) * centre.radius;
    // Embree meets a curved tube by iteration, to about a hundredth of its radius.
    surface.clearance =
        0.02f * centre.radius + 8 * unit_roundoff * (max_component(abs(centre.position)) + length(rate.position));
    const auto count = static_cast<float>(segments_.size());
    surface.uv = {turns_of(-dot(radial, cross(axis, seam)), -dot(radial, seam)),
                  (static_cast<float>(segment) + t) / count};
    surface.dp_du = has_tangents_ ? cross(axis, radial) * (2 * pi * centre.radius) : Frame::around(surface.normal).s;
    surface.dp_dv = (rate.position + radial * rate.radius) * count;
    surface.shape = this;
    surface.primitive = segment;
}

void Curves::describe(const Ray& ray, const Hit& hit, Detail /*detail*/, Surface& surface) const {
    const float t = hit.barycentric.x;
    locate(hit.primitive, t, ray.at(hit.distance) - section(hit.primitive, t).value.position, surface);
}

float Curves::area(uint32_t part) const {
    const auto [middle, rate] = section(part, 0.5f);
    return 2 * pi * middle.radius * length(rate.position);
}

Bounds Curves::bounds(uint32_t part) const {
    Bounds box;
    for (const auto& [position, radius] : std::span(points_).subspan(segments_[part], points_per_segment())) {
        box.extend(position - Vec3{radius, radius, radius});
        box.extend(position + Vec3{radius, radius, radius});
    }
    return box;
}

float Curves::sample_area(uint32_t part, Vec2 u, Detail /*detail*/, Surface& surface) const {
    const Frame frame = Frame::around(normalize_or(section(part, u.y).derivative.position, {0, 0, 1}));
    locate(part, u.y, frame.to_world(spherical_direction(1, 0, u.x)), surface);
    return 1 / area(part);
}

}  // namespace nacre
