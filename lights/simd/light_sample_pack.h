#pragma once

#include "core/simd/ray_pack.h"
#include "lights/light.h"

namespace nacre {

struct LightSamplePack {
    Vec3Pack direction;
    /// 0 where there is no sample.
    Floats pdf = 0;
    SpectrumPack radiance = SpectrumPack::all(0);
    AnchorPack target{};
    Mask has_target;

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
        RayPack rays = from.ray_to(target, time);
        rays.origin = select(has_target, rays.origin, from.origin_towards(direction));
        rays.direction = select(has_target, rays.direction, direction);
        rays.reach = select(has_target, rays.reach, infinity);
        return rays;
    }
};

}  // namespace nacre
