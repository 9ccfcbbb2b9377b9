#include "core/geometry/few_quadrics.h"

#include "core/geometry/coincident_shapes.h"
#include "core/simd/rows.h"

namespace nacre::embree {

FewQuadrics::FewQuadrics(std::span<const ShapeData> shapes) : shapes_(shapes) {
    constexpr size_t most = 6;
    for (uint32_t id = 0; id < shapes.size(); ++id) {
        if (dynamic_cast<const PackedQuadric*>(shapes[id].shape) != nullptr) ids_.push_back(id);
    }
    if (ids_.size() > most) ids_.clear();
    for (const uint32_t id : ids_) {
        quadrics_.push_back(dynamic_cast<const Quadric*>(shapes[id].shape));
        packed_.push_back(dynamic_cast<const PackedQuadric*>(shapes[id].shape));
        balls_.emplace_back(shapes[id].shape->bounds(0).centre(), packed_.back()->bounding_radius());
    }
}

float FewQuadrics::distance_to(size_t index, const Ray& ray, float reach) const {
    const float distance = quadrics_[index]->intersect(ray.origin, ray.direction, reach);
    return distance < infinity && is_seen(shapes_[ids_[index]], ray, {distance}) ? distance : infinity;
}

Floats FewQuadrics::distances_to(size_t index, const RayPack& rays, Floats reach) const {
    // Most packs pass a small shape by, which single precision can tell, with a wide margin for its rounding.
    const auto& [centre, radius] = balls_[index];
    const Vec3Pack offset = Vec3Pack(centre) - rays.origin;
    const Floats along = dot(offset, rays.direction);
    const Floats widened = 1.001f * radius + 1e-5f * (abs(along) + max_component(abs(centre)));
    if (!any(length_squared(offset - rays.direction * along) <= sqr(widened) && along > -widened &&
             along - widened < reach))
        return infinity;

    const ShapeData& data = shapes_[ids_[index]];
    Floats distance = packed_[index]->intersect_pack(rays, reach);
    if (!data.may_be_unseen()) return distance;
    (distance < infinity).for_each([&](uint32_t lane) {
        if (!is_seen(data, rays[lane], {distance[lane]})) distance.set(lane, infinity);
    });
    return distance;
}

void FewQuadrics::add_obstacle(size_t index, Obstacle& obstacle) const {
    if (obstacle != Obstacle::opaque)
        obstacle = shapes_[ids_[index]].is_crossable ? Obstacle::maybe_crossable : Obstacle::opaque;
}

void FewQuadrics::intersect(const Ray& ray, Hit& hit) const {
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (const float distance = distance_to(i, ray, hit.distance); distance < infinity)
            hit = {distance, {}, 0, ids_[i]};
    }
}

void FewQuadrics::intersect(const RayPack& rays, HitPack& hits) const {
    for (size_t i = 0; i < ids_.size(); ++i) {
        const Floats distance = distances_to(i, rays, hits.distance);
        const Mask is_hit = distance < infinity;
        hits = {select(is_hit, distance, hits.distance), select(is_hit, Vec2Pack{}, hits.barycentric),
                select(is_hit, 0, hits.primitive), select(is_hit, ids_[i], hits.shape),
                select(is_hit, Hit::none, hits.instance)};
    }
}

void FewQuadrics::obstruct(const Ray& ray, Obstacle& obstacle) const {
    for (size_t i = 0; i < ids_.size() && obstacle != Obstacle::opaque; ++i) {
        if (distance_to(i, ray, ray.reach) < infinity) add_obstacle(i, obstacle);
    }
}

void FewQuadrics::obstruct(const RayPack& rays, std::span<Obstacle> obstacles) const {
    for (size_t i = 0; i < ids_.size(); ++i) {
        (lanes_before(0, obstacles.size()) && distances_to(i, rays, rays.reach) < infinity)
            .for_each([&](uint32_t lane) { add_obstacle(i, obstacles[lane]); });
    }
}

}  // namespace nacre::embree
