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

struct AnchorPack {
    Vec3Pack position;
    Floats clearance = 0;
    Vec3Pack normal;

    Anchor operator[](uint32_t lane) const { return {lane_of(position, lane), lane_of(normal, lane), clearance[lane]}; }

    void set(uint32_t lane, const Anchor& anchor) {
        set_lane(position, lane, anchor.position);
        set_lane(normal, lane, anchor.normal);
        clearance.set(lane, anchor.clearance);
    }
};

/// The fields of a Surface that packed materials read.
struct SurfacePack : AnchorPack {
    Vec3Pack shading_normal;
    Vec2Pack uv;
};

struct TangentsPack {
    Vec3Pack dp_du;
    Vec3Pack dp_dv;
};

}  // namespace nacre
