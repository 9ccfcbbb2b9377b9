#pragma once

#include "core/math/frame.h"
#include "core/sampling/warp.h"
#include "lights/light.h"

namespace nacre {

/// A light at one point, which shines within a cone. A subclass gives its intensity by direction.
class PointLikeLight : public Light {
public:
    PointLikeLight(const Vec3& position, const Cone& cone, bool buried_on_contact = false)
        : Light(true), position_(position), cone_(cone), overshoot_(buried_on_contact ? 1e-4f : 0) {}

    std::optional<LightSample> sample(const Vec3& from, Vec2 /*u*/) const final {
        const Vec3 span = position_ - from;
        const float squared = length_squared(span);
        if (squared == 0) return std::nullopt;
        const Vec3 direction = span / std::sqrt(squared);
        // It has no surface to stop short of, but may lie on one, as a bulb put at the height of the ceiling does.
        const Anchor target{position_ + span * overshoot_, direction,
                            4 * unit_roundoff * max_component(abs(position_))};
        return LightSample{direction, 1, intensity(-direction) / squared, target};
    }

    std::optional<EmittedRay> sample_emission(Vec2 /*position*/, Vec2 direction, const Bounds& /*world*/) const final {
        const Vec3 outwards = Frame::around(cone_.axis).to_world(sample_cap(direction, 1 - cone_.cos_angle));
        return EmittedRay{{position_, outwards}, outwards, intensity(outwards), {1, 1 / solid_angle()}};
    }

    EmissionPdf emission_pdf(const Surface* /*surface*/, const Vec3& direction, const Bounds& /*world*/) const final {
        return {1, dot(direction, cone_.axis) >= cone_.cos_angle ? 1 / solid_angle() : 0};
    }

    std::optional<LightBounds> bounds() const final { return LightBounds{{position_, position_}, cone_, 1}; }

protected:
    /// Flux per unit solid angle along a direction that leaves the light.
    virtual Spectrum intensity(const Vec3& direction) const = 0;

    float solid_angle() const { return 2 * pi * std::max(1 - cone_.cos_angle, unit_roundoff); }

private:
    Vec3 position_;
    Cone cone_;
    /// The share of their length by which shadow rays run past it.
    float overshoot_;
};

}  // namespace nacre
