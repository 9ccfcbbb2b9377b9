#pragma once

// A light in rigid motion is its resting self, seen from a point that is carried back. Solid angles do not change.

#include "core/geometry/motion.h"
#include "core/geometry/shape.h"
#include "lights/area_light.h"

namespace nacre {

inline Anchor carried(const Affine<float>& moved, const Anchor& anchor) {
    // As much as a Placement allows for its own round trip.
    const float error = 32 * unit_roundoff * max_component(moved.magnitude(abs(anchor.position)) + abs(moved.origin));
    return {moved.point(anchor.position), normalize_or(moved.vector(anchor.normal), {}), anchor.clearance + error};
}

inline std::optional<LightSample> sample_moving(const Light& light, const Affine<float>& moved, const Vec3& from,
                                                Vec2 u, const spectral::Wavelengths& wavelengths = {}) {
    auto sample = light.spectral_sample(moved.inverse().point(from), u, wavelengths);
    if (!sample) return sample;
    sample->direction = normalize(moved.vector(sample->direction));
    if (sample->target) sample->target = carried(moved, *sample->target);
    return sample;
}

/// With which `sample_moving` finds this point of a glowing shape.
inline float pdf_on_moving(const Affine<float>& moved, const Vec3& from, Surface surface, bool by_area = false) {
    surface.position = surface.local_position;
    surface.normal = normalize(moved.transposed(surface.normal));
    return AreaLight::pdf_of(moved.inverse().point(from), surface, by_area);
}

}  // namespace nacre
