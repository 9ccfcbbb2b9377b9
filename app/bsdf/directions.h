#pragma once

#include <string>

#include "bsdf/bsdf.h"
#include "core/math/statistics.h"
#include "core/sampling/warp.h"

// Small measurements of a BSDF that checks, plots and tests share.

namespace nacre {

/// The direction at this angle from the normal, in degrees, and this many turns round it.
inline Vec3 direction_at(double degrees, float turns = 0) {
    return spherical_direction(static_cast<float>(std::sin(radians(degrees))),
                               static_cast<float>(std::cos(radians(degrees))), turns);
}

inline BsdfRandom random_for(Rng& rng) {
    const Vec2 direction = rng.uniform_2d();
    return {direction, rng.uniform()};
}

/// About the normal, by an angle that no lobe's symmetry is likely to have.
inline Vec3 turned(const Vec3& w) { return {0.6f * w.x - 0.8f * w.y, 0.8f * w.x + 0.6f * w.y, w.z}; }

/// The share of the flux from `w` that is scattered, in one channel.
inline Estimate albedo_of(const Bsdf& bsdf, const Vec3& w, int samples, int channel = 0, uint64_t seed = 5) {
    Rng rng(seed);
    Estimate albedo;
    for (int i = 0; i < samples; ++i) {
        const auto sample = bsdf.sample(w, random_for(rng), {.transport = Transport::importance, .rng = &rng});
        albedo.add(sample ? sample->weight[channel] : 0);
    }
    return albedo;
}

namespace workbench {

/// Gives a point of Roberts's R3 sequence, moved by `shift`. A mean over these has less noise than one at random.
inline BsdfRandom even_random(int index, const BsdfRandom& shift) {
    const auto along = [&](float start, double stride) {
        const double place = start + index * stride;
        return std::min(static_cast<float>(place - std::floor(place)), almost_one);
    };
    return {{along(shift.direction.x, 0.8191725133961645), along(shift.direction.y, 0.6710436067037893)},
            along(shift.lobe, 0.5497004779019703)};
}

/// Does what `albedo_of` does in all channels, from those points.
inline Spectrum mean_albedo(const Bsdf& bsdf, const Vec3& w, int samples, uint64_t seed) {
    Rng rng(Rng(seed).bits());
    const BsdfRandom shift = random_for(rng);
    Vec3d sum;
    for (int i = 0; i < samples; ++i) {
        if (const auto sample =
                bsdf.sample(w, even_random(i, shift), {.transport = Transport::importance, .rng = &rng}))
            sum += Vec3d{sample->weight[0], sample->weight[1], sample->weight[2]};
    }
    const auto [red, green, blue] = Vec3(sum / static_cast<double>(samples));
    return {red, green, blue};
}

}  // namespace workbench

/// Rusinkiewicz's coordinates, in radians, as wo and wi. Either may be under the surface.
inline std::pair<Vec3, Vec3> from_half_and_difference(double half, double difference, double azimuth) {
    const Vec3d h{std::sin(half), 0, std::cos(half)};
    const Vec3d across = Vec3d{h.z, 0, -h.x} * std::cos(azimuth) + Vec3d{0, 1, 0} * std::sin(azimuth);
    return {Vec3(h * std::cos(difference) - across * std::sin(difference)),
            Vec3(h * std::cos(difference) + across * std::sin(difference))};
}

}  // namespace nacre
