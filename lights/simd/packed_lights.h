#pragma once

#include "lights/simd/lamps.h"
#include "lights/simd/packed_light_tree.h"
#include "lights/simd/packed_sky.h"

namespace nacre {

/// Does for packs what a LightSet and its lights do. The set must outlive it, and is sampled only if it is not dark.
class PackedLights {
public:
    struct GroupPick {
        Uints group;
        Floats probability;
    };

    explicit PackedLights(const LightSet& lights, bool is_spectral = false);

    GroupPick choose_group(const AnchorPack& receiver, Floats u) const;
    /// Gives the chance that `choose_group` picks this one.
    Floats group_probability(const Vec3Pack& position, const Vec3Pack& normal, Uints group) const;

    /// Chooses a light of the group by `choice`, and samples it by `u`. The density includes the chance of that choice.
    LightSamplePack sample(Uints group, const AnchorPack& receiver, Floats time, Floats choice, const Vec2Pack& u,
                           const spectral::WavelengthPack& wavelengths, Mask wanted) const;

    /// It is null unless the only environment has a packed form, is at rest, and has a group to itself.
    const PackedSky* sky() const { return sky_ ? &*sky_ : nullptr; }
    /// No light is in this group if there is no such sky.
    uint32_t sky_group() const { return sky_group_; }
    uint32_t sky_source() const { return sky_source_; }

private:
    void find_sky();

    const LightSet& lights_;
    PackedLightTree tree_;
    Lamps lamps_;
    std::optional<PackedSky> sky_;
    uint32_t sky_group_ = LightSet::group_count;
    uint32_t sky_source_ = 0;
};

}  // namespace nacre
