#include "integrators/bidirectional/photon_map.h"

#include <bit>
#include <memory>
#include <numeric>

#include "core/sampling/rng.h"
#include "core/schedule/counting_sort.h"

namespace nacre {

PhotonMap::Cell PhotonMap::cell_of(const Vec3& point) const {
    const auto along = [&](double x) {
        return static_cast<uint32_t>(static_cast<int64_t>(std::clamp(std::floor(x / (2.0 * radius_)), -1e18, 1e18)));
    };
    return {along(point.x), along(point.y), along(point.z)};
}

uint32_t PhotonMap::bucket_of(const Cell& cell) const {
    // Neighbours along x stay neighbours in memory.
    return (cell[0] + combine_keys(cell[1], cell[2])) & bucket_mask_;
}

void PhotonMap::build(std::span<const std::vector<Photon>> lists, float radius) {
    radius_ = radius;
    size_t count = 0;
    for (const std::vector<Photon>& list : lists) count += list.size();
    bucket_mask_ = static_cast<uint32_t>(std::bit_ceil(count + 1)) - 1;

    starts_.resize(size_t{bucket_mask_} + 2);
    starts_.back() = static_cast<uint32_t>(count);
    photons_.resize(count);

    // The photons are sorted first into a few ranges of buckets, and then each range is sorted on its own.
    const int shift = std::max(std::popcount(bucket_mask_) - 9, 0);
    const auto bucket = [&](const Photon& photon) { return bucket_of(cell_of(photon.position)); };
    const auto by_range = std::make_unique_for_overwrite<const Photon*[]>(count);  // NOLINT(*-avoid-c-arrays)
    const auto ranges_of = [&](size_t list) {
        std::vector<uint16_t> ranges(lists[list].size());
        std::ranges::transform(lists[list], ranges.begin(),
                               [&](const Photon& photon) { return bucket(photon) >> shift; });
        return ranges;
    };
    const std::vector<uint32_t> range_starts =
        counting_sort(lists.size(), (bucket_mask_ >> shift) + 1, ranges_of,
                      [&](size_t list, size_t item, uint32_t position) { by_range[position] = &lists[list][item]; });

    tbb::parallel_for(size_t{0}, range_starts.size() - 1, [&](size_t range) {
        const std::span members(by_range.get() + range_starts[range], by_range.get() + range_starts[range + 1]);
        const std::span<uint32_t> ends = std::span(starts_).subspan(range << shift, size_t{1} << shift);
        std::ranges::fill(ends, 0);
        ends[0] = range_starts[range];
        for (const Photon* photon : members) ++starts_[bucket(*photon)];
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        // Filling each bucket from its end leaves `starts_` at the starts.
        for (const Photon* photon : members) photons_[--starts_[bucket(*photon)]] = *photon;
    });
}

}  // namespace nacre
