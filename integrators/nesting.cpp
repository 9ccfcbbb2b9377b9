#include "integrators/nesting.h"

#include <algorithm>
#include <map>

#include "core/math/frame.h"

namespace nacre {
namespace {

/// The shading normal tells which side is the front, as it does for the BSDF.
bool heads_inwards(const Surface& surface, const Vec3& direction) {
    return dot(direction, facing(surface.normal, surface.shading_normal)) < 0;
}

/// Only a heterogeneous medium cares which instance it is in, so rays in any others share one Interior.
uint32_t instance_for(const Medium* medium, const Surface& surface) {
    return medium != nullptr && !medium->is_homogeneous() ? surface.instance : Hit::none;
}

}  // namespace

Nesting::Nesting(std::vector<Volume> volumes, float ambient_ior, const Accelerator& geometry, const Camera& camera)
    : volumes_(std::move(volumes)),
      ambient_ior_(ambient_ior),
      geometry_(geometry),
      has_media_(camera.medium() != nullptr),
      reference_(camera.ray({0.5f, 0.5f}, {0.5f, 0.5f}).origin) {
    for (const Volume& volume : volumes_) {
        has_priorities_ = has_priorities_ || volume.priority;
        has_media_ = has_media_ || volume.interior != nullptr || volume.exterior != nullptr;
    }
    if (has_priorities_) {
        // A closed shape holds the point in every direction, and an open one only in some.
        const Vec3 askew = normalize(Vec3{0.3f, 0.5f, 0.8f});
        at_reference_ = std::min({enclosing(reference_, askew), enclosing(reference_, -askew),
                                  enclosing(reference_, Frame::around(askew).s)},
                                 [](const Interior& a, const Interior& b) { return a.count_ < b.count_; });
    }
    at_reference_.outside_ = {camera.medium()};
    at_reference_.filling_ = filling(at_reference_);
}

template <class Visit>
void Nesting::for_each_boundary(Ray ray, Visit visit) const {
    for (Hit hit = geometry_.intersect(ray); hit.found(); hit = geometry_.intersect(ray)) {
        Surface surface;
        geometry_.describe(ray, hit, surface);
        if (is_boundary(surface.shape_index)) visit(surface);
        surface.is_lifted = false;
        ray.origin = surface.origin_towards(ray.direction);
        ray.reach -= hit.distance;
    }
}

Interior Nesting::enclosing(const Vec3& point, const Vec3& direction) const {
    std::map<Interior::Member, int> exits;
    for_each_boundary({point, direction}, [&](const Surface& surface) {
        if (volumes_[surface.shape_index].priority)
            exits[member_at(surface)] += heads_inwards(surface, direction) ? -1 : 1;
    });
    Interior interior;
    for (const auto& [shape, count] : exits) {
        for (int i = 0; i < count; ++i) interior.enter(shape);
    }
    return interior;
}

Interior Nesting::at_camera(const Ray& ray) const {
    Interior interior = at_reference_;
    const float distance = length(ray.origin - reference_);
    if (!has_priorities_ || distance == 0) return interior;
    const Vec3 direction = (ray.origin - reference_) / distance;
    for_each_boundary({reference_, direction, distance}, [&](const Surface& surface) {
        if (volumes_[surface.shape_index].priority) interior = beyond(interior, surface, direction, direction);
    });
    return interior;
}

Interior Nesting::at(const Vec3& point, float time) const {
    Interior interior = at_reference_;
    const float distance = length(point - reference_);
    if (!is_used() || distance == 0) return interior;
    // Traced from the point, which may lie closer to a surface than a long ray could tell.
    const Vec3 direction = (point - reference_) / distance;
    thread_local std::vector<Surface> crossed;
    crossed.clear();
    for_each_boundary({point, -direction, distance, time}, [&](const Surface& surface) { crossed.push_back(surface); });
    for (auto surface = crossed.rbegin(); surface != crossed.rend(); ++surface)
        interior = beyond(interior, *surface, direction, direction);
    return interior;
}

std::optional<Interior::Member> Nesting::winner(const Interior& interior) const {
    if (interior.count_ == 0) return std::nullopt;
    return std::ranges::max(interior.shapes(), {}, [&](const Interior::Member& member) { return rank(member.shape); });
}

Interior::Filling Nesting::filling(const Interior& interior) const {
    const auto member = winner(interior);
    return member ? member->filling : interior.outside_;
}

Interior::Member Nesting::member_at(const Surface& surface) const {
    const Medium* medium = volumes_[surface.shape_index].interior;
    return {surface.shape_index, {medium, instance_for(medium, surface)}};
}

void Nesting::cross_keeping_surroundings(Interior& interior, const Surface& surface, const Vec3& arriving,
                                         const Vec3& leaving) const {
    const Interior::Filling within = member_at(surface).filling;
    if (dot(leaving, surface.normal) < 0) {
        // A ray in two such shapes at once returns to what lies outside both.
        if (!interior.has_surroundings_) interior.surroundings_ = interior.filling_;
        interior.has_surroundings_ = true;
        interior.filling_ = within;
    } else if (interior.has_surroundings_ && !(dot(arriving, surface.normal) < 0)) {
        interior.filling_ = interior.count_ > 0 ? filling(interior) : interior.surroundings_;
        interior.surroundings_ = {};
        interior.has_surroundings_ = false;
    }
}

std::optional<BsdfContext> Nesting::meet(const Interior& interior, const Surface& surface, const Vec3& direction,
                                         const Bsdf& bsdf) const {
    const bool nests = volumes_[surface.shape_index].priority.has_value();
    Interior around = interior;
    if (nests && !heads_inwards(surface, direction)) around.leave(member_at(surface));
    const auto outer = winner(around);
    BsdfContext context = open_context();
    if (outer && volumes_[outer->shape].index > 0) {
        const Volume& filling = volumes_[outer->shape];
        const bool disperses = filling.dispersion != nullptr && surface.wavelengths.is_secondary_terminated;
        context.ambient_ior = disperses ? (*filling.dispersion)(surface.wavelengths.hero_nanometres()) : filling.index;
    }
    if (!nests) return context;

    context.outer_ior = context.ambient_ior;
    if ((outer && rank(outer->shape) >= rank(surface.shape_index)) || bsdf.vanishes(context)) return std::nullopt;
    return context;
}

Interior Nesting::beyond(Interior interior, const Surface& surface, const Vec3& arriving, const Vec3& leaving) const {
    const Volume& volume = volumes_[surface.shape_index];
    const Interior::Filling exterior{volume.exterior,
                                     volume.is_exterior_instanced ? instance_for(volume.exterior, surface) : Hit::none};
    if (volume.priority) {
        const bool inwards = heads_inwards(surface, leaving);
        if (inwards != heads_inwards(surface, arriving)) return interior;
        if (interior.count_ == 0 && inwards) interior.outside_ = interior.filling_;
        if (inwards) {
            interior.enter(member_at(surface));
        } else {
            interior.leave(member_at(surface));
        }
        if (volume.exterior != nullptr) interior.outside_ = exterior;
        interior.filling_ = filling(interior);
    } else if (volume.keeps_surroundings) {
        cross_keeping_surroundings(interior, surface, arriving, leaving);
    } else if (volume.interior != nullptr || volume.exterior != nullptr) {
        const Interior::Filling around =
            volume.exterior == nullptr && interior.count_ > 0 ? filling(interior) : exterior;
        interior.filling_ = dot(leaving, surface.normal) < 0 ? member_at(surface).filling : around;
    }
    return interior;
}

}  // namespace nacre
