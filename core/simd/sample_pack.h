#pragma once

#include "core/sampling/sampler.h"
#include "core/simd/functions.h"
#include "core/simd/rows.h"

namespace nacre {

struct SampleIdPack {
    Uints key;
    Uints index;

    SampleId operator[](uint32_t lane) const { return {key[lane], index[lane]}; }
    /// Gives one unstratified number. Different streams are independent.
    Floats uniform(Uints stream) const {
        return generic::bits_to_unit(mix_each(index + generic::combine_keys(key, stream ^ ~0u)));
    }
};

struct Sample4Pack {
    Vec2Pack pair;
    Floats third;
    Floats fourth;
};

/// A Sampler also derives from this if it can draw the same numbers a pack at a time.
class DrawsPacks {
public:
    virtual ~DrawsPacks() = default;
    virtual Sample4Pack draw_pack(const SampleIdPack& ids, Uints set) const = 0;
};

/// Draws packs from any sampler.
class PackSampler {
public:
    explicit PackSampler(const Sampler& sampler)
        : sampler_(sampler), packs_(dynamic_cast<const DrawsPacks*>(&sampler)) {}

    Sample4Pack draw(const SampleIdPack& ids, Uints set) const {
        if (packs_ != nullptr) return packs_->draw_pack(ids, set);
        std::array<Sample4, pack_size> samples{};
        for (uint32_t lane = 0; lane < pack_size; ++lane) samples[lane] = sampler_.draw_one(ids[lane], set[lane]);
        return std::bit_cast<Sample4Pack>(gather_quads([&](uint32_t lane) { return quad_at(&samples[lane]); }));
    }

private:
    const Sampler& sampler_;
    const DrawsPacks* packs_;
};

}  // namespace nacre
