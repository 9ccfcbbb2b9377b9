#pragma once

#include "core/geometry/surface.h"
#include "core/simd/vectors.h"

namespace nacre {

struct RayPack {
    Vec3Pack origin;
    Floats reach;
    Vec3Pack direction;
    Floats time;
    /// A RayKind.
    Uints kind;

    Mask is(RayKind wanted) const { return kind == static_cast<uint32_t>(wanted); }

    Ray operator[](uint32_t lane) const {
        return {lane_of(origin, lane), lane_of(direction, lane), reach[lane], time[lane],
                static_cast<RayKind>(kind[lane])};
    }

    void set(uint32_t lane, const Ray& ray) {
        set_lane(origin, lane, ray.origin);
        set_lane(direction, lane, ray.direction);
        reach.set(lane, ray.reach);
        time.set(lane, ray.time);
        kind.set(lane, static_cast<uint32_t>(ray.kind));
    }
};

struct HitPack {
    Floats distance;
    Vec2Pack barycentric;
    Uints primitive;
    Uints shape;
    Uints instance;

    Mask found() const { return shape != Hit::none; }
    Hit operator[](uint32_t lane) const {
        return {distance[lane], barycentric[lane], primitive[lane], shape[lane], instance[lane]};
    }
};

/// Starts and ends rays as a Surface does that is not lifted.
struct AnchorPack {
    Vec3Pack position;
    Floats clearance;
    Vec3Pack normal;

    Anchor operator[](uint32_t lane) const { return {lane_of(position, lane), lane_of(normal, lane), clearance[lane]}; }

    void set(uint32_t lane, const Anchor& anchor) {
        set_lane(position, lane, anchor.position);
        set_lane(normal, lane, anchor.normal);
        clearance.set(lane, anchor.clearance);
    }

    Vec3Pack origin_towards(const Vec3Pack& direction) const {
        return position + facing(normal, direction) * clearance;
    }

    RayPack ray_to(const AnchorPack& target, Floats time) const {
        const Vec3Pack origin = origin_towards(target.position - position);
        const Vec3Pack span = target.position - origin;
        const Vec3Pack size = abs(span);
        const Floats margin = target.clearance + 8 * unit_roundoff * (size.x + size.y + size.z);
        const Vec3Pack shortened = span - facing(target.normal, span) * margin;
        const Floats reach = length(shortened);
        return {origin, reach * (1 - 8 * unit_roundoff), select(reach > 0, shortened / reach, normal), time,
                static_cast<uint32_t>(RayKind::shadow)};
    }
};

}  // namespace nacre
