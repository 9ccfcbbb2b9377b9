#pragma once

#include "core/simd/ray_pack.h"
#include "core/simd/search.h"
#include "lights/light_tree.h"

namespace nacre::wavefront {

/// Places points along segments by the inverse square of their distance from the lamps, which is how brightly they are
/// lit (Kulla and Fajardo 2012). Each of the light tree's top branches counts as one lamp. A segment gets at most one
/// point, and seldom any unless it passes close to a lamp.
class EquiangularSampler {
public:
    /// `sigma_t` is the extinction. A larger `effort` gives points to segments that pass further off.
    EquiangularSampler(const LightTree& tree, const RayPack& rays, Floats length, Floats sigma_t, Floats effort);

    /// This is the mean number of points for each unit of length.
    Floats density(Floats distance) const;

    /// Gives a distance, and drops from `wanted` the lanes that get no point.
    Floats sample(Floats choice, Floats u, Mask& wanted) const;

private:
    /// How a segment passes a lamp.
    struct Passage {
        /// The line comes nearest at this distance along it, and is then this far from the lamp.
        Floats nearest;
        Floats gap;
        /// The lamp sees the segment's start at this angle from the nearest point, and its end this much further on.
        Floats first_angle;
        Floats angle;
        Floats strength;

        Floats chance() const { return strength * angle / gap; }
    };

    std::array<Passage, lane_count> passages_;
    uint32_t count_ = 0;
    Floats length_;
};

}  // namespace nacre::wavefront
