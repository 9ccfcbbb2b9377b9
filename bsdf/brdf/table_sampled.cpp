#include "bsdf/brdf/table_sampled.h"

#include <tbb/parallel_for.h>

namespace nacre {
namespace {

constexpr int elevations = 24;
constexpr int rings = 64;
constexpr int sectors = 32;

/// Of a ring's inner edge. The sine grows with the square of the index, which gives a highlight most of the rings.
float sin_squared_at(uint32_t ring) { return sqr(sqr(static_cast<float>(ring) / rings)); }

float projected_area(uint32_t ring) { return pi * (sin_squared_at(ring + 1) - sin_squared_at(ring)) / sectors; }

Vec3 half_vector(uint32_t ring, float outwards, float turns) {
    const float sin_squared = mix(sin_squared_at(ring), sin_squared_at(ring + 1), outwards);
    return spherical_direction(std::sqrt(sin_squared), safe_sqrt(1 - sin_squared), turns);
}

int bin_of(float share, int count) {
    return std::clamp(static_cast<int>(share * static_cast<float>(count)), 0, count - 1);
}

}  // namespace

HalfVectorTable::HalfVectorTable(const Brdf& brdf, bool is_isotropic)
    : azimuths_(is_isotropic ? 1 : 12), slices_(static_cast<size_t>(elevations) * azimuths_) {
    tbb::parallel_for(0, elevations * azimuths_,
                      [&](int i) { slices_[i] = tabulate(brdf, i / azimuths_, i % azimuths_); });
}

HalfVectorTable::Slice HalfVectorTable::tabulate(const Brdf& brdf, int elevation, int azimuth) const {
    Slice slice;
    std::array<float, rings> ring_weights{};
    for (uint32_t ring = 0; ring < rings; ++ring) {
        std::array<float, sectors> weights{};
        for (int sector = 0; sector < sectors; ++sector) {
            // Two points of the cell, seen from the two ends of the slice's views.
            for (const float within : {0.15f, 0.85f}) {
                const auto [sin, cos] = sin_cos_turns((static_cast<float>(elevation) + within) / (4 * elevations));
                const Vec3 wo = spherical_direction(
                    sin, cos,
                    azimuths_ == 1 ? 0 : (static_cast<float>(azimuth) + within) / static_cast<float>(azimuths_));
                const Vec3 h = half_vector(ring, 1 - within, (static_cast<float>(sector) + 0.5f) / sectors);
                const Vec3 wi = reflect(wo, h);
                const float light = brdf.evaluate(wo, wi, {}).f.mean() * wi.z * dot(wo, h) / h.z * projected_area(ring);
                if (light > 0 && light < 1e30f) weights[sector] += light;
            }
        }
        ring_weights[ring] = static_cast<float>(slice.sectors.emplace_back(weights).total());
    }
    slice.rings = Distribution(ring_weights);
    return slice;
}

const HalfVectorTable::Slice& HalfVectorTable::slice_for(const Vec3& wo) const {
    const int elevation = bin_of(angle_of(std::sqrt(sqr(wo.x) + sqr(wo.y)), wo.z) * 2 * inv_pi, elevations);
    return slices_[elevation * azimuths_ + (azimuths_ == 1 ? 0 : bin_of(turns_of(wo.y, wo.x), azimuths_))];
}

Vec3 HalfVectorTable::sample(const Vec3& wo, Vec2 u) const {
    const Slice& slice = slice_for(wo);
    const auto ring = slice.rings.sample(u.x);
    const auto sector = slice.sectors[ring.index].sample(u.y);
    return reflect(wo, half_vector(ring.index, ring.remainder,
                                   first_turn(wo) + (static_cast<float>(sector.index) + sector.remainder) / sectors));
}

float HalfVectorTable::pdf(const Vec3& wo, const Vec3& wi) const {
    const Vec3 h = normalize(wo + wi);
    const float turns = turns_of(h.y, h.x) - first_turn(wo);
    const int ring = bin_of(std::sqrt(std::sqrt(sqr(h.x) + sqr(h.y))), rings);
    const int sector = bin_of(turns < 0 ? turns + 1 : turns, sectors);
    const Slice& slice = slice_for(wo);
    return slice.rings.probability(ring) * slice.sectors[ring].probability(sector) / projected_area(ring) * h.z /
           (4 * std::max(dot(wo, h), 1e-7f));
}

}  // namespace nacre
