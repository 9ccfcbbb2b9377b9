#include "core/geometry/triangle_mesh.h"

#include "core/geometry/normal_repair.h"
#include "core/geometry/spherical_triangle.h"
#include "core/geometry/triangle.h"
#include "core/math/wide_vector.h"
#include "core/sampling/warp.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {
namespace {

std::array<WideVec3, 3> wide(const std::array<Vec3, 3>& corners) { return {corners[0], corners[1], corners[2]}; }

}  // namespace

void TriangleMesh::Shading::declare(Parameters& parameters) {
    parameters.add(flat, "face_normals", "shades it flat, whatever normals it has");
    parameters.choice(smoothing, "smoothing", "how faces are weighed where it has no normals; none leaves it flat",
                      {"angle", "area", "none"});
    parameters
        .add(crease_angle, "max_smooth_angle",
             "replaces its normals, and keeps edges sharp where faces turn by more degrees", {0, 180})
        .given(has_crease_angle);
    parameters.add(keep_front, "keep_front", "stops a mirroring to_world from turning it inside out");
    parameters.add(wind_by_normals, "wind_by_normals", "makes the side of its stored normals the front of each face");
    parameters.add(repair, "repair_normals", "hides black rims and jagged shadow edges; biased");
}

TriangleMesh::TriangleMesh(const Settings& settings, MeshData data, Shading shading)
    : Shape(settings),
      data_(std::move(data)),
      side_(settings.flip_normals ? -1 : 1),
      repair_(shading.repair && !shading.flat) {
    if (shading.flat) data_.normals = {};
    data_.transform(settings.to_world);
    data_.remainders = std::vector<Vec3>();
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
    if (shading.wind_by_normals) data_.wind_by_normals();
    if (!shading.flat && shading.has_crease_angle) data_.split_at_creases(shading.crease_angle);
    if (!shading.flat && data_.normals.empty()) data_.compute_normals(shading.smoothing);
    repair_ = repair_ && !data_.normals.empty();
    data_.positions.emplace_back();
    for (const MeshAttribute& attribute : data_.attributes) attribute_keys_.push_back(attribute_key(attribute.name));
    // A name may also be given in lower case.
    for (const MeshAttribute& attribute : data_.attributes)
        attribute_keys_.push_back(attribute_key(lower_case(attribute.name)));
}

void TriangleMesh::locate(uint32_t primitive, Vec2 barycentric, Detail detail, Surface& surface) const {
    const auto [a, b, c] = data_.triangles[primitive];
    const Vec3& corner = data_.positions[a];
    const generic::TriangleEdges<float> edges{corner, data_.positions[b] - corner, data_.positions[c] - corner};
    edges.locate(barycentric, side_, detail.slack, surface);
    surface.shading_normal = surface.normal;
    if (const std::vector<Vec3>& normals = data_.normals; !normals.empty()) {
        const Vec3 smooth = generic::interpolate(normals[a], normals[b], normals[c], barycentric);
        surface.shading_normal = generic::shading_normal(smooth, side_, surface.normal);
    }
    surface.shape = this;
    surface.primitive = primitive;
    surface.barycentric = barycentric;
    if (!detail.uv && !detail.tangents) return;

    const auto [first, second, third] =
        data_.uvs.empty() ? generic::default_uvs : std::array{data_.uvs[a], data_.uvs[b], data_.uvs[c]};
    surface.uv = generic::interpolate(first, second, third, barycentric);
    if (!detail.tangents) return;
    edges.set_tangents(second - first, third - first, surface.normal, surface);
    if (const std::vector<VertexTangent>& tangents = data_.tangents; !tangents.empty()) {
        const Vec3 along = normalize_or(
            generic::interpolate(tangents[a].direction, tangents[b].direction, tangents[c].direction, barycentric),
            normalize(surface.dp_du));
        surface.dp_du = along * length(surface.dp_du);
        surface.dp_dv = cross(along, surface.shading_normal) * (tangents[a].sign * side_ * length(surface.dp_dv));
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
    const MeshAttribute& attribute = data_.attributes[(found - attribute_keys_.begin()) % data_.attributes.size()];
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
