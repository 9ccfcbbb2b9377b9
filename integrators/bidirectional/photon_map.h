#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/math/vector.h"

namespace nacre {

struct Photon {
    Spectrum flux;
    Vec3 position;
    /// Towards where it came from.
    Vec3 back;
    /// The geometric normal of the surface that it lies on.
    Vec3 normal;
    uint32_t segments;
    /// Whether its path has dropped all but the hero wavelength.
    bool is_secondary_terminated = false;
    uint8_t layer = 0;
    /// Under vcm, these are its path's two sums for multiple importance sampling, over the term of merging it.
    float d_vcm = 0;
    float d_vc = 0;
};

/// Photons in a hashed grid, for searches of one radius.
class PhotonMap {
public:
    /// Searches give the photons in an order that depends only on the order here.
    void build(std::span<const std::vector<Photon>> lists, float radius);

    float radius() const { return radius_; }

    /// Calls `visit` with each photon within the radius, and its squared distance as a share of the squared radius.
    template <class Visit>
    void for_each_near(const Vec3& point, Visit visit) const {
        // A cell is a diameter wide, so eight cover the sphere. Two of them may share a bucket.
        const Cell first = cell_of(point - Vec3{radius_, radius_, radius_});
        std::array<uint32_t, 8> buckets{};
        for (uint32_t corner = 0; corner < 8; ++corner) {
            const uint32_t bucket =
                bucket_of({first[0] + (corner & 1), first[1] + ((corner >> 1) & 1), first[2] + (corner >> 2)});
            buckets[corner] = bucket;
            if (std::ranges::count(std::span(buckets).first(corner), bucket) > 0) continue;
            for (uint32_t i = starts_[bucket]; i < starts_[bucket + 1]; ++i) {
                const float share = length_squared(photons_[i].position - point) / sqr(radius_);
                if (share < 1) visit(photons_[i], share);
            }
        }
    }

private:
    using Cell = std::array<uint32_t, 3>;

    Cell cell_of(const Vec3& point) const;
    uint32_t bucket_of(const Cell& cell) const;

    float radius_ = 1;
    uint32_t bucket_mask_ = 0;
    std::vector<uint32_t> starts_;
    std::vector<Photon> photons_;
};

}  // namespace nacre
