#pragma once

#include "core/simd/ray_pack.h"
#include "lights/light.h"

namespace nacre {

struct LightSamplePack {
    Vec3Pack direction;
    /// It is 0 where there is no sample.
    Floats pdf = 0;
    SpectrumPack radiance;
    AnchorPack target;
    Mask has_target;
    Mask is_delta;
    /// This is the light's place in the LightSet.
    Uints source = 0;

    LightSample operator[](uint32_t lane) const {
        return {lane_of(direction, lane), pdf[lane], radiance[lane],
                has_target[lane] ? std::optional(target[lane]) : std::nullopt};
    }

    void set(uint32_t lane, const LightSample& sample) {
        set_lane(direction, lane, sample.direction);
        pdf.set(lane, sample.pdf);
        radiance.set(lane, sample.radiance);
        target.set(lane, sample.target.value_or(Anchor{}));
        has_target.set(lane, sample.target.has_value());
    }

    RayPack shadow_rays(const AnchorPack& from, Floats time) const {
        const Vec3Pack towards = select(has_target, target.position - from.position, direction);
        RayPack rays{generic::offset_ray_origin(from, towards), infinity, direction, time,
                     static_cast<uint32_t>(RayKind::shadow)};
        if (!any(has_target)) return rays;
        generic::aim_short_of(rays, target, from.normal);
        rays.direction = select(has_target, rays.direction, direction);
        rays.reach = select(has_target, rays.reach, infinity);
        return rays;
    }
};

}  // namespace nacre
