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
        /// `sample_normal` draws h with this density.
        float normal_pdf = 0;
    };

    Facets() = default;
    Facets(const Facets&) = delete;
    Facets& operator=(const Facets&) = delete;
    virtual ~Facets() = default;

    virtual Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const = 0;
    virtual Vec3 sample_normal(const Vec3& wo, Vec2 u) const = 0;
};

namespace generic {

/// What Facets::Terms holds, for one path or a pack.
template <class Real>
struct FacetTerms {
    Real visible_density = 0;
    Real normal_pdf = 0;

    FacetTerms where(Bool<Real> condition) const {
        return {select(condition, visible_density, 0), select(condition, normal_pdf, 0)};
    }
};

template <class Real>
Bool<Real> sees_facet(const Vector3<Real>& w, const Vector3<Real>& h) {
    return dot(w, h) * w.z > 0;
}

template <class Real>
struct Alpha {
    static constexpr float least = 1e-4f;

    Real u;
    Real v;

    Alpha(Real along_u, Real along_v) : u(max(along_u, least)), v(max(along_v, least)) {}

    Vector3<Real> stretch(const Vector3<Real>& w) const { return {u * w.x, v * w.y, w.z}; }
    Real ellipse(const Vector3<Real>& h) const { return (sqr(h.x * v) + sqr(h.y * u)) / sqr(u * v); }
};

}  // namespace generic

/// A direction sees only those facets whose side that faces it is also the surface's.
inline bool sees_facet(const Vec3& w, const Vec3& h) { return generic::sees_facet(w, h); }

/// The widths of a distribution of slopes along the two tangents.
struct Roughness {
    /// Below this a highlight is narrower than floats can resolve.
    static constexpr float least = generic::Alpha<float>::least;

    float u;
    float v;

    Roughness(float along_u, float along_v) : u(std::max(along_u, least)), v(std::max(along_v, least)) {}

    generic::Alpha<float> widths() const { return {u, v}; }
    /// Takes a direction into the space where the roughness is 1. The same map takes normals back out of it.
    Vec3 stretch(const Vec3& w) const { return widths().stretch(w); }
    /// Gives (hx / u)^2 + (hy / v)^2.
    float ellipse(const Vec3& h) const { return widths().ellipse(h); }
};

}  // namespace nacre
