#include "integrators/bidirectional/photon_map.h"

#include <bit>
#include <numeric>

#include "core/sampling/rng.h"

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

    // A counting sort. Filling each bucket from its end leaves `starts_` at the starts.
    starts_.assign(size_t{bucket_mask_} + 2, 0);
    for (const std::vector<Photon>& list : lists) {
        for (const Photon& photon : list) ++starts_[bucket_of(cell_of(photon.position))];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    photons_.resize(count);
    for (const std::vector<Photon>& list : lists) {
        for (const Photon& photon : list) photons_[--starts_[bucket_of(cell_of(photon.position))]] = photon;
    }
}

}  // namespace nacre
