#pragma once

#include "bsdf/packed_material.h"
#include "core/medium/henyey_greenstein.h"

namespace nacre::media {

/// This is to packs what PhaseBsdf is to one path. The frame's normal must be the direction in which the path arrives.
class PackedPhase final : public PackedMaterial {
public:
    explicit PackedPhase(const PhaseFunction& phase);

    const BsdfPack& pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const override;

private:
    const PhaseFunction& phase_;
    /// It is null for any other function, which is called a lane at a time.
    const HenyeyGreenstein* packed_;
};

}  // namespace nacre::media
