#pragma once

#include "core/math/vector.h"

namespace nacre {

/// The statistics of a rough surface's tiny mirrors. Here wo and the facet's normal h are above the surface, and wi may
/// be on either side.
class Facets {
public:
    struct Terms {
        /// The density of normals D, times the share G that both directions see.
        float visible_density = 0;
        /// With which `sample_normal` draws h.
        float normal_pdf = 0;
    };

    Facets() = default;
    Facets(const Facets&) = delete;
    Facets& operator=(const Facets&) = delete;
    virtual ~Facets() = default;

    virtual Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const = 0;
    virtual Vec3 sample_normal(const Vec3& wo, Vec2 u) const = 0;
};

/// A direction sees only those facets whose side that faces it is also the surface's.
inline bool sees_facet(const Vec3& w, const Vec3& h) { return dot(w, h) * w.z > 0; }

/// The widths of a distribution of slopes along the two tangents.
struct Roughness {
    /// Below this a highlight is narrower than floats can resolve.
    static constexpr float least = 1e-4f;

    float u;
    float v;

    Roughness(float along_u, float along_v) : u(std::max(along_u, least)), v(std::max(along_v, least)) {}

    /// Into the space where the roughness is 1. The same map takes normals back out of it.
    Vec3 stretch(const Vec3& w) const { return {u * w.x, v * w.y, w.z}; }
    /// (hx / u)^2 + (hy / v)^2.
    float ellipse(const Vec3& h) const { return sqr(h.x / u) + sqr(h.y / v); }
};

}  // namespace nacre
