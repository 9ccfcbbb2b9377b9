#pragma once

#include "bsdf/btdf/null_btdf.h"
#include "integrators/guided/simd/visits.h"

namespace nacre {

/// Takes a group's paths to their next hits, adds the light that they find there, and lists the visits that follow.
class Arrivals {
public:
    /// Of the group's first `count` paths.
    void advance(const Bounce& bounce, const Guide& guide, Group& group, uint32_t count);

private:
    /// What a pack of paths has met.
    struct Arrival {
        SurfacePack surface;
        Uints traits;
        BsdfPack bsdf;
        Mask is_visit;
        Mask is_single;
        Mask is_smooth;
    };

    const Surface& whole_surface(const Bounce& bounce, uint32_t pack, uint32_t lane);
    void gather_emission(const Bounce& bounce, const PathPack& paths, uint32_t pack, Mask is_used);
    void read_materials(const Bounce& bounce, Group& group, uint32_t pack, Mask is_used);
    void read_single(const Bounce& bounce, Group& group, uint32_t pack, uint32_t lane);
    void list_visits(const Bounce& bounce, bool has_learned, Group& group, uint32_t pack);

    std::array<RayPack, packs_in_group> rays_;
    std::array<HitPack, packs_in_group> hits_;
    std::array<Arrival, packs_in_group> arrivals_;
    std::array<Surface, group_size> surfaces_;
    /// One for each visit, and a spare one.
    std::array<uint16_t, group_size + 1> cells_{};
    Arena arena_;
    /// Stands in for the BSDF at a false hit.
    NullBtdf false_hit_;
};

}  // namespace nacre
