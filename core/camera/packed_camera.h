#pragma once

#include "core/simd/ray_pack.h"

namespace nacre {

/// A Camera also derives from this if it can make its rays a pack at a time.
class PackedCamera {
public:
    virtual ~PackedCamera() = default;
    virtual RayPack rays(const Vec2Pack& film, const Vec2Pack& lens_sample) const = 0;
};

}  // namespace nacre
