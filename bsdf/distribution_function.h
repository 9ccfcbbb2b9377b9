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

inline Vec3 mirror_direction(const Vec3& w) { return {-w.x, -w.y, w.z}; }
inline Vec3 flip_z(const Vec3& w) { return {w.x, w.y, -w.z}; }
inline bool same_side(const Vec3& a, const Vec3& b) { return a.z * b.z > 0; }

}  // namespace nacre
