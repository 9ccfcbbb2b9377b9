// Conventions for every distribution function:
//
// - Directions are unit vectors that leave the surface, in its local frame, where the shading normal is +z.
// - `wo` is the direction that is known, towards the viewer on a camera path. `wi` is sampled, towards the light.
// - Values leave out the cosine. Densities are per unit solid angle.
// - A function holds plain values. It sees no texture, scene or file, and owns no memory: see Arena.
#pragma once

#include "bsdf/lobe.h"
#include "core/colour/spectrum.h"
#include "core/math/vector.h"

namespace nacre {

/// The root of the hierarchy: light's distribution over the directions at one point.
class DistributionFunction {
public:
    explicit DistributionFunction(Lobe lobes) : lobes_(lobes) {}
    DistributionFunction(const DistributionFunction&) = delete;
    DistributionFunction& operator=(const DistributionFunction&) = delete;
    virtual ~DistributionFunction() = default;

    /// Every way in which it may send light. An emitter counts its front as reflection.
    Lobe lobes() const { return lobes_; }

private:
    Lobe lobes_;
};

namespace generic {

template <class Real>
Vector3<Real> mirror_direction(const Vector3<Real>& w) {
    return {-w.x, -w.y, w.z};
}

template <class Real>
Bool<Real> same_side(const Vector3<Real>& a, const Vector3<Real>& b) {
    return a.z * b.z > 0;
}

/// The margin keeps products of cosines, which models divide by, far from underflow.
inline constexpr float least_cosine = 1e-7f;

template <class Real>
Bool<Real> is_above(const Vector3<Real>& w) {
    return w.z > least_cosine;
}

template <class Real>
Bool<Real> is_grazing(const Vector3<Real>& w) {
    return abs(w.z) <= least_cosine;
}

/// What a BsdfValue holds, for one path or a pack.
template <class Real>
struct Value {
    Color<Real> f;
    Real pdf = 0;

    /// It is 0 where the condition fails, even if it was NaN.
    Value where(Bool<Real> condition) const { return {select(condition, f, Color<Real>()), select(condition, pdf, 0)}; }
};

}  // namespace generic

inline Vec3 mirror_direction(const Vec3& w) { return generic::mirror_direction(w); }
inline Vec3 flip_z(const Vec3& w) { return {w.x, w.y, -w.z}; }
inline bool same_side(const Vec3& a, const Vec3& b) { return generic::same_side(a, b); }

}  // namespace nacre
