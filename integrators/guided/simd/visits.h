#pragma once

#include "integrators/guided/simd/paths.h"

namespace nacre {

/// Vertices at which light scatters, and what is planned there.
struct VisitPack {
    /// Of one technique.
    static constexpr uint32_t most_samples = 8;

    BsdfPack bsdf;
    AnchorPack anchor;
    Floats time;
    SampleIdPack id;
    Uints segments;
    Uints cell;
    /// The mean numbers of samples.
    Floats scattering;
    Floats lighting;
    /// Of the scattered rays, that which the cell's lobes give.
    Floats guided_share;
    Mask is_single;
    SpectrumPack throughput;
    Uints slot;
    /// Its path's place in the group.
    Uints member;
    /// How much an error in the light that leaves it counts in the picture.
    SpectrumPack stake;
    Floats eta;
    Uints first_cell;
    Uints splits;

    /// For one of a technique's `count` samples. At the first hit that is a whole number, and a pixel's paths take
    /// consecutive points of one sequence, which stratifies them best. At later hits each repeat has its own sequence.
    SampleIdPack id_of(Uints repeat, Floats count, uint32_t bounce) const {
        const Uints whole = truncate(count);
        const Mask is_consecutive = (segments == 1) & (whole > 1);
        const Uints key =
            combine_keys(id.key, select(is_consecutive, (whole + (bounce << 8)) ^ ~0u, repeat + (bounce << 8)));
        return {select(is_consecutive | (repeat != 0), key, id.key),
                select(is_consecutive, id.index * whole + repeat, id.index)};
    }
};

/// The samples that one technique takes at a group's visits.
class Errands {
public:
    struct Pack {
        Uints visit;
        Uints repeat;
        /// The other lanes hold some visit too.
        Mask is_used;
    };

    size_t size() const { return size_; }
    void clear() { size_ = 0; }

    void add(uint32_t visit, uint32_t count) {
        // All that there could be are written, since a loop of a random length is mispredicted.
        for (uint32_t first = 0; first < most; first += pack_size) {
            const Uints entries = lane_numbers() + (visit * most + first);
            std::memcpy(&list_[size_ + first], &entries, sizeof entries);
        }
        size_ += std::min(count, most);
    }

    Pack run_from(size_t first) const {
        Uints entries;
        std::memcpy(&entries.raw, &list_[first], sizeof entries);
        const Mask is_used = lanes_before(first, size_);
        entries = select(is_used, entries, list_[first]);
        return {entries >> std::countr_zero(most), entries & (most - 1), is_used};
    }

private:
    static constexpr uint32_t most = VisitPack::most_samples;

    std::array<uint32_t, size_t{group_size + 1} * most> list_{};
    size_t size_ = 0;
};

/// A group of paths on its way through a bounce.
struct Group {
    // One entry for each path.
    std::array<PathPack, packs_in_group> paths;
    std::array<Single, group_size> singles;

    Rows<VisitPack> visits;
    /// One for each visit, and spare ones.
    std::array<Site, group_size + 1> sites;
    Errands light_errands;
    Errands ray_errands;

    /// Of one of `count` samples at a visit. Returns the slot for the light that it finds.
    uint32_t record(Recorder& recorder, const VisitPack& visit, uint32_t lane, uint32_t index, Record sample,
                    float count) const {
        sample.value =
            (visit.throughput[lane] / count).map([](float channel) { return channel > 1e-20f ? 1 / channel : 0; });
        sample.site = sites[index];
        sample.importance = visit.stake[lane].mean() / sqr(count);
        sample.is_first_hit = visit.segments[lane] == 1;
        return recorder.add(sample, visit.slot[lane]);
    }
};

}  // namespace nacre
