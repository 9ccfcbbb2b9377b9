#pragma once

#include "integrators/scene.h"

namespace nacre {
namespace generic {

/// A path that goes straight on where shadow rays can follow has crossed the surface, which is then no vertex of it: it
/// costs no depth, and the last real vertex still competes for the lights.
template <class Condition>
Condition is_crossing(Condition passes_through, bool transparent_shadows, Condition is_false_hit) {
    return passes_through && (transparent_shadows || is_false_hit);
}

}  // namespace generic

/// Follows shadow rays through whatever they may cross: false hits, media and, if asked, see-through surfaces.
class ShadowTracer {
public:
    ShadowTracer(const Scene& scene, bool transparent_shadows)
        : scene_(scene), transparent_(transparent_shadows && scene.has_see_through_surfaces()) {}

    /// If not, a shadow ray is either blocked or clear.
    bool is_needed() const { return transparent_ || scene_.nesting().is_used(); }

    /// The share of a light sample that gets through. `interior` is that of its shadow ray. Adds the rays that it
    /// takes to `rays`.
    Spectrum transmittance(Ray ray, const LightSample& light, Interior interior, Rng& rng, Arena& arena, uint64_t& rays,
                           const spectral::Wavelengths& wavelengths = {}) const;

private:
    /// Whether it is worth reading the surface's textures.
    bool may_cross(const Surface& surface) const;

    const Scene& scene_;
    bool transparent_;
};

}  // namespace nacre
