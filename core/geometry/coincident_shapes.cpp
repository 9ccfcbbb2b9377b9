#include "core/geometry/coincident_shapes.h"

#include <tbb/parallel_for.h>

#include <set>
#include <tuple>

#include "core/geometry/curves.h"
#include "core/geometry/quadric.h"
#include "core/geometry/triangle_mesh.h"
#include "core/sampling/rng.h"

namespace nacre::embree {
namespace {

Bounds united(Bounds box, const Bounds& other) { return {min(box.lower, other.lower), max(box.upper, other.upper)}; }

/// Gives the weights of a point's foot on a triangle, if that lies inside it. The margin keeps a hole smaller than what
/// fills it, so that no ray slips between the two.
std::optional<Vec2> weights_within(const MeshData& mesh, uint32_t primitive, const Vec3& point) {
    const auto corner = [&](size_t i) { return Vec3d(mesh.positions[mesh.triangles[primitive][i]]); };
    const Vec3d first = corner(1) - corner(0);
    const Vec3d second = corner(2) - corner(0);
    const Vec3d offset = Vec3d(point) - corner(0);
    const Vec3d perpendicular = cross(first, second);
    const Vec3d dual = perpendicular / length_squared(perpendicular);
    const double u = dot(cross(offset, second), dual);
    const double v = dot(cross(first, offset), dual);
    constexpr double margin = 1e-6;
    if (!(u > margin && v > margin && u + v < 1 - margin)) return std::nullopt;
    return Vec2{static_cast<float>(u), static_cast<float>(v)};
}

}  // namespace

CoincidentShapes::CoincidentShapes(RTCScene scene, std::span<const Accelerator::Item> items,
                                   std::span<ShapeData> shapes, std::span<const uint32_t> outside_tree)
    : scene_(scene), items_(items), shapes_(shapes), outside_tree_(outside_tree) {
    if (shapes.size() < 2) return;
    for (const ShapeData& data : shapes) {
        const auto* mesh = dynamic_cast<const TriangleMesh*>(data.shape);
        meshes_.push_back(mesh != nullptr ? &mesh->data() : nullptr);
    }
    RTCBounds tree{};
    rtcGetSceneBounds(scene, &tree);
    Bounds all{{tree.lower_x, tree.lower_y, tree.lower_z}, {tree.upper_x, tree.upper_y, tree.upper_z}};
    for (const uint32_t shape : outside_tree) all = united(all, shapes[shape].shape->bounds(0));
    if (all.empty()) return;
    search_radius_ = 64 * unit_roundoff * max_component(max(abs(all.lower), abs(all.upper)));

    std::vector<std::map<uint32_t, Overlap>> overlaps(shapes.size());
    tbb::parallel_for(size_t{0}, shapes.size(),
                      [&](size_t shape) { overlaps[shape] = probe(static_cast<uint32_t>(shape)); });

    areas_.resize(shapes.size());
    holes_.resize(shapes.size());
    std::vector<Bounds> boxes(shapes.size());
    const auto measure = [&](uint32_t index) {
        if (!boxes[index].empty()) return;
        const Shape& shape = *shapes[index].shape;
        for (uint32_t part = 0; part < shape.part_count(); ++part) {
            areas_[index] += shape.area(part);
            boxes[index] = united(boxes[index], shape.bounds(part));
        }
    };
    std::set<std::pair<uint32_t, uint32_t>> hidden_by;
    std::set<std::pair<uint32_t, uint32_t>> opposed;
    for (uint32_t shape = 0; shape < shapes.size(); ++shape) {
        for (const auto& [other, overlap] : overlaps[shape]) {
            measure(shape);
            measure(other);
            if (overlap.is_opposed) opposed.emplace(std::min(shape, other), std::max(shape, other));
            const bool wins = outranks(shape, other);
            // A solid that stands on a floor covers the contact, so a hole would only slow the floor's rays.
            if (wins ? overlap.own_is_solid : overlap.other_is_solid) continue;
            if (wins || both_glow(shape, other)) hidden_by.emplace(other, shape);
            if (!wins || both_glow(shape, other)) hidden_by.emplace(shape, other);
        }
    }
    for (const auto& [loser, winner] : hidden_by) add_hole(loser, boxes[winner]);
    face_to_face_.assign(opposed.begin(), opposed.end());
}

void CoincidentShapes::add_hole(uint32_t loser, const Bounds& box) {
    constexpr size_t most_boxes = 8;
    std::vector<Bounds>& holes = holes_[loser];
    if (holes.size() < most_boxes) holes.emplace_back();
    holes.back() = united(holes.back(), box);
    shapes_[loser].coincident = this;
}

bool CoincidentShapes::outranks(uint32_t shape, uint32_t other) const {
    const auto rank = [&](uint32_t index) { return std::tuple(items_[index].precedence, -areas_[index], index); };
    return rank(shape) > rank(other);
}

bool CoincidentShapes::both_glow(uint32_t shape, uint32_t other) const {
    return std::min(items_[shape].precedence, items_[other].precedence) == Accelerator::Precedence::glows;
}

std::optional<Surface> CoincidentShapes::surface_at(const Surface& point, uint32_t shape, uint32_t primitive) const {
    const Shape& other = *shapes_[shape].shape;
    const Ray ray{point.position + point.normal * search_radius_, -point.normal};
    Hit hit{.primitive = primitive};
    if (const MeshData* mesh = meshes_[shape]) {
        const auto weights = weights_within(*mesh, primitive, point.position);
        if (!weights) return std::nullopt;
        hit.barycentric = *weights;
    } else {
        const auto* quadric = dynamic_cast<const Quadric*>(&other);
        if (quadric != nullptr) hit.distance = quadric->intersect(ray.origin, ray.direction, 2 * search_radius_);
        if (hit.distance == infinity) return std::nullopt;
    }
    Surface surface;
    other.describe(ray, hit, {}, surface);
    const bool coincides =
        std::abs(dot(surface.normal, point.normal)) > 1 - 1e-5f &&
        std::abs(dot(surface.position - point.position, point.normal)) <= 2 * (surface.clearance + point.clearance);
    return coincides ? std::optional(surface) : std::nullopt;
}

template <class Visit>
void CoincidentShapes::for_each_at(const Surface& point, uint32_t own, Visit visit) const {
    auto try_part = [&](uint32_t shape, uint32_t primitive) {
        if (shape == own) return;
        if (const auto surface = surface_at(point, shape, primitive)) visit(shape, *surface);
    };
    for (const uint32_t shape : outside_tree_) try_part(shape, 0);

    RTCPointQuery query{point.position.x, point.position.y, point.position.z, 0, search_radius_};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    const auto on_part = [](RTCPointQueryFunctionArguments* call) {
        if (call->context->instStackSize == 0)
            (*static_cast<decltype(try_part)*>(call->userPtr))(call->geomID, call->primID);
        return false;
    };
    rtcPointQuery(scene_, &query, &context, on_part, &try_part);
}

bool CoincidentShapes::is_solid_behind(const Surface& point, uint32_t shape) const {
    const auto [x, y, z] = point.position - point.normal * search_radius_;
    RTCRayHit query{{x, y, z, 0, -point.normal.x, -point.normal.y, -point.normal.z, 0, infinity, ~0u,
                     static_cast<unsigned>(RayKind::bounce), 0},
                    {}};
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    intersect(rtcIntersect1, scene_, &query, false);
    return query.hit.geomID == shape && query.hit.instID[0] == RTC_INVALID_GEOMETRY_ID;
}

/// Finds the shapes that coincide with one at any of some points spread over it. One point that they share is enough,
/// and either may find the other.
std::map<uint32_t, CoincidentShapes::Overlap> CoincidentShapes::probe(uint32_t shape) const {
    if (dynamic_cast<const Curves*>(shapes_[shape].shape) != nullptr) return {};
    const uint32_t parts = shapes_[shape].shape->part_count();
    const uint32_t probes = parts == 0 ? 0 : std::clamp(parts, shapes_.size() < 4096 ? 256u : 12u, 1024u);
    Rng rng(shape);
    std::map<uint32_t, Overlap> found;
    for (uint32_t i = 0; i < probes; ++i) {
        Surface point;
        shapes_[shape].shape->sample_area(static_cast<uint32_t>(uint64_t{i} * parts / probes), rng.uniform_2d(), {},
                                          point);
        for_each_at(point, shape, [&](uint32_t other, const Surface& surface) {
            const bool is_opposed = dot(point.normal, surface.normal) < 0;
            const bool is_contact = is_opposed && items_[shape].precedence == Accelerator::Precedence::opaque &&
                                    items_[other].precedence == Accelerator::Precedence::opaque;
            Overlap& overlap = found[other];
            overlap = {overlap.is_opposed || is_opposed,
                       overlap.own_is_solid && is_contact && is_solid_behind(point, shape),
                       overlap.other_is_solid && is_contact && is_solid_behind(surface, other)};
        });
    }
    return found;
}

bool CoincidentShapes::is_hidden(const ShapeData& shape, const Ray& ray, const Hit& hit) const {
    const auto own = static_cast<uint32_t>(&shape - shapes_.data());
    const Vec3 near = ray.at(hit.distance);
    const float slack = search_radius_ + 64 * unit_roundoff * max_component(abs(ray.origin));
    const auto holds = [&](const Bounds& box) {
        return max_component(max(box.lower - near, near - box.upper)) <= slack;
    };
    if (std::ranges::none_of(holes_[own], holds)) return false;

    Surface point;
    shape.shape->describe(ray, hit, {}, point);
    bool hidden = false;
    for_each_at(point, own, [&](uint32_t other, const Surface& surface) {
        if (areas_[other] == 0 || !shapes_[other].visibility.includes(ray.kind)) return;
        // Two lamps that lie back to back each shine on their own side.
        const bool are_opposed = both_glow(own, other) && dot(point.normal, surface.normal) < 0;
        // The back of a face that the camera sees through hides nothing from it.
        if (shapes_[other].culls_back_faces && is_of_camera(ray) && is_from_behind(ray, surface)) return;
        hidden = hidden || (are_opposed ? dot(surface.normal, ray.direction) < 0 : outranks(other, own));
    });
    return hidden;
}

}  // namespace nacre::embree
