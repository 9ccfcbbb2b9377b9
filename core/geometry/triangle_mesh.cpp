#include "core/geometry/triangle_mesh.h"

#include "core/geometry/normal_repair.h"
#include "core/geometry/spherical_triangle.h"
#include "core/math/frame.h"
#include "core/math/wide_vector.h"
#include "core/sampling/warp.h"
#include "core/scene/input_error.h"

namespace nacre {
namespace {

template <class T, class Stored>
T interpolate(const std::vector<Stored>& values, const Triangle& triangle, Vec2 weights) {
    const T first = values[triangle[0]];
    return first + ((T(values[triangle[1]]) - first) * weights.x + (T(values[triangle[2]]) - first) * weights.y);
}

std::array<WideVec3, 3> wide(const std::array<Vec3, 3>& corners) { return {corners[0], corners[1], corners[2]}; }

/// Moves barycentric weights inwards, until the point is further from each edge than its own rounding error. A point
/// on the very edge of a floor could otherwise round to the far side of the wall that stands there.
[[gnu::noinline]] Vec2 away_from_edges(Vec2 weights, const Vec3& edge1, const Vec3& edge2, float error_per_twice_area) {
    const auto at_least_margin = [&](float weight, const Vec3& opposite_edge) {
        return std::max(weight, std::min(error_per_twice_area * length(opposite_edge), 1.f / 3));
    };
    const float first = at_least_margin(1 - weights.x - weights.y, edge2 - edge1);
    const Vec2 others{at_least_margin(weights.x, edge2), at_least_margin(weights.y, edge1)};
    return others * (1 / (first + others.x + others.y));
}

void set_tangents(const Vec3& edge1, const Vec3& edge2, Vec2 uv1, Vec2 uv2, Surface& surface) {
    const float determinant = uv1.x * uv2.y - uv1.y * uv2.x;
    if (std::abs(determinant) > 1e-6f * std::abs(uv1.x * uv2.y) + 1e-20f) {
        surface.dp_du = (edge1 * uv2.y - edge2 * uv1.y) / determinant;
        surface.dp_dv = (edge2 * uv1.x - edge1 * uv2.x) / determinant;
    } else {
        const Frame frame = Frame::around(surface.normal);
        surface.dp_du = frame.s;
        surface.dp_dv = frame.t;
    }
}

}  // namespace

void TriangleMesh::Shading::declare(Parameters& parameters) {
    parameters.add(flat, "face_normals", "shades it flat, whatever normals it has");
    parameters.choice(smoothing, "smoothing", "how faces are weighed where it has no normals; none leaves it flat",
                      {"angle", "area", "none"});
    parameters.add(keep_front, "keep_front", "stops a mirroring to_world from turning it inside out");
    parameters.add(repair, "repair_normals", "hides black rims and jagged shadow edges; biased");
}

TriangleMesh::TriangleMesh(const Settings& settings, MeshData data, Shading shading)
    : Shape(settings),
      data_(std::move(data)),
      side_(settings.flip_normals ? -1 : 1),
      repair_(shading.repair && !shading.flat) {
    if (shading.flat) data_.normals = {};
    data_.transform(settings.to_world);
    // Embree would drop such triangles without a word.
    constexpr float farthest = 1e18f;
    for (const Vec3& position : data_.positions) {
        if (!is_finite(position) || max_component(abs(position)) > farthest) {
            throw InputError("a vertex is not finite, or lies more than 1e18 from the origin");
        }
    }
    if (shading.keep_front && settings.to_world.mirrors()) {
        for (Triangle& triangle : data_.triangles) std::swap(triangle[1], triangle[2]);
    }
    if (!shading.flat && data_.normals.empty()) data_.compute_normals(shading.smoothing);
    repair_ = repair_ && !data_.normals.empty();
    data_.positions.emplace_back();
    for (const MeshAttribute& attribute : data_.attributes) attribute_keys_.push_back(attribute_key(attribute.name));
}

void TriangleMesh::locate(uint32_t primitive, Vec2 barycentric, Detail detail, Surface& surface) const {
    const Triangle& triangle = data_.triangles[primitive];
    const WideVec3 corner = data_.positions[triangle[0]];
    const WideVec3 edge1 = WideVec3(data_.positions[triangle[1]]) - corner;
    const WideVec3 edge2 = WideVec3(data_.positions[triangle[2]]) - corner;
    const WideVec3 perpendicular = cross(edge1, edge2);
    const float twice_area = std::sqrt(dot(perpendicular, perpendicular));
    const WideVec3 normal = twice_area > 0 ? perpendicular * (side_ / twice_area) : Vec3{0, 0, 1};

    // The position and the next ray's origin are each rounded once at the corner's magnitude. All other errors, here
    // and in Embree's test, arise in differences and so scale with the triangle's extent.
    const WideVec3 extent = abs(edge1) + abs(edge2);
    const WideVec3 error = abs(corner) * (3 * unit_roundoff) + extent * (16 * unit_roundoff);
    const float size = max_component(extent);
    surface.clearance = dot(abs(normal), error) + unit_roundoff * size;

    Vec2 inside = barycentric;
    const float margin = max_component(error) + detail.slack;
    const float nearest_edge = std::min({inside.x, inside.y, 1 - inside.x - inside.y});
    if (nearest_edge * twice_area < 2 * margin * size && twice_area > 0) [[unlikely]] {
        inside = away_from_edges(inside, edge1.narrow(), edge2.narrow(), margin / twice_area);
    }
    surface.position = (corner + (edge1 * inside.x + edge2 * inside.y)).narrow();
    surface.normal = normal.narrow();
    surface.shading_normal = normal.narrow();
    if (!data_.normals.empty()) {
        const WideVec3 smooth = interpolate<WideVec3>(data_.normals, triangle, barycentric);
        const float squared = dot(smooth, smooth);
        if (squared > std::numeric_limits<float>::min())
            surface.shading_normal = (smooth * (side_ / std::sqrt(squared))).narrow();
    }
    surface.shape = this;
    surface.primitive = primitive;
    surface.barycentric = barycentric;

    if (detail.uv) surface.uv = data_.uvs.empty() ? barycentric : interpolate<Vec2>(data_.uvs, triangle, barycentric);
    if (!detail.tangents) return;
    if (data_.uvs.empty()) {
        surface.dp_du = edge1.narrow();
        surface.dp_dv = edge2.narrow();
    } else {
        const Vec2 uv = data_.uvs[triangle[0]];
        set_tangents(edge1.narrow(), edge2.narrow(), data_.uvs[triangle[1]] - uv, data_.uvs[triangle[2]] - uv, surface);
    }
}

void TriangleMesh::describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const {
    locate(hit.primitive, hit.barycentric, detail, surface);
    if (!repair_) return;
    const Triangle& triangle = data_.triangles[hit.primitive];
    const std::array normals{data_.normals[triangle[0]], data_.normals[triangle[1]], data_.normals[triangle[2]]};
    repair_smooth_shading(corners(hit.primitive), normals, -normalize(ray.direction), surface);
}

Spectrum TriangleMesh::attribute(size_t key, const Surface& surface) const {
    const auto found = std::ranges::find(attribute_keys_, key);
    if (found == attribute_keys_.end()) return 0;
    const MeshAttribute& attribute = data_.attributes[found - attribute_keys_.begin()];
    const auto at = [&](size_t element) {
        const float* value = &attribute.values[element * attribute.channels];
        return attribute.channels == 1 ? Spectrum(value[0]) : Spectrum(value[0], value[1], value[2]);
    };
    if (attribute.per_face) return at(surface.primitive);
    const auto [a, b, c] = data_.triangles[surface.primitive];
    const auto [second, third] = surface.barycentric;
    return at(a) * (1 - second - third) + at(b) * second + at(c) * third;
}

float TriangleMesh::area(uint32_t part) const {
    const auto [a, b, c] = wide(corners(part));
    const WideVec3 perpendicular = cross(b - a, c - a);
    return std::sqrt(dot(perpendicular, perpendicular)) / 2;
}

Bounds TriangleMesh::bounds(uint32_t part) const {
    Bounds box;
    for (const Vec3& corner : corners(part)) box.extend(corner);
    return box;
}

Cone TriangleMesh::normals(uint32_t part) const {
    Surface centre;
    locate(part, {1.f / 3, 1.f / 3}, {}, centre);
    Cone cone{centre.shading_normal, 1};
    if (data_.normals.empty()) return cone;
    for (const uint32_t vertex : data_.triangles[part]) {
        cone.cos_angle = std::min(cone.cos_angle, side_ * dot(cone.axis, data_.normals[vertex]));
    }
    // A cone wider than a hemisphere is not convex, so it need not hold the interpolated normals.
    return cone.cos_angle > 0 ? cone : Cone{};
}

float TriangleMesh::sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const {
    locate(part, sample_triangle(u), detail, surface);
    return 1 / TriangleMesh::area(part);
}

bool TriangleMesh::triangle_looks_small(uint32_t primitive, const Vec3& from) const {
    const auto [a, b, c] = wide(corners(primitive));
    const WideVec3 centre = (a + b + c) * (1.f / 3);
    const auto squared = [&](WideVec3 corner) { return dot(corner - centre, corner - centre); };
    return looks_small(from, centre.narrow(), std::max({squared(a), squared(b), squared(c)}));
}

float TriangleMesh::sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const {
    if (!triangle_looks_small(part, from)) {
        const SphericalTriangle view(corners(part), from);
        if (view.can_be_sampled()) {
            locate(part, view.sample(u), detail, surface);
            return view.pdf();
        }
    }
    return Shape::sample_from(part, from, u, detail, surface);
}

float TriangleMesh::pdf_from(const Vec3& from, const Surface& surface) const {
    if (!triangle_looks_small(surface.primitive, from)) {
        const SphericalTriangle view(corners(surface.primitive), from);
        if (view.can_be_sampled()) return view.pdf();
    }
    return Shape::pdf_from(from, surface);
}

}  // namespace nacre
