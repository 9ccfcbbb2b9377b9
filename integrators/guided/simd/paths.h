#pragma once

#include "core/simd/ray_pack.h"
#include "core/simd/sample_pack.h"
#include "integrators/guided/record.h"
#include "integrators/guided/simd/packed_scene.h"

namespace nacre {

/// Paths that go through the stages together: few enough to stay in the cache.
inline constexpr uint32_t group_size = 128;
inline constexpr uint32_t packs_in_group = group_size / pack_size;

/// What paths carry from one vertex to the next.
struct PathPack {
    RayPack ray;
    SpectrumPack throughput;
    /// The last point at which it scattered, its normal and its cell.
    Vec3Pack from;
    Vec3Pack from_normal;
    Uints from_cell;
    /// The density of its direction from there, over the number of light samples; 0 where none could have found it.
    Floats scatter_pdf;
    /// The index of refraction here, relative to that at the camera.
    Floats eta;
    /// Including the one being traced.
    Uints segments;
    /// Where its light is added.
    Uints slot;
    SampleIdPack id;
    Uints first_cell;
    /// About the logarithm of how many paths its camera ray has become.
    Uints splits;
};

/// The paths of one bounce.
struct PathQueue {
    Rows<PathPack> rows;
    /// Only where the scene has nesting.
    std::vector<Interior> interiors;
};

/// What is kept of a path that is shaded alone.
struct Single {
    Surface surface;
    Interior interior;
    Vec3 arriving;
    std::optional<Rng> rng;
    std::optional<Scattering> bsdf;
    bool is_false_hit = false;

    Interior interior_towards(const Nesting& nesting, const Vec3& direction) const {
        return nesting.beyond(interior, surface, arriving, direction);
    }
};

/// What the stages of one bounce share.
struct Bounce {
    /// Of a path's unstratified numbers at one vertex.
    enum class Stream : uint32_t { ray_count = 16, light_count, shadow_roulette };

    const PackedScene& packed;
    /// The blank cell alone, before anything is learned.
    std::span<const Cell> cells;
    CameraBatch& batch;
    PackSampler sampler;
    Recorder* recorder;
    uint32_t number = 0;

    /// Set 0 is for scattering, and set 1 for a light.
    Sample4Pack draw(const SampleIdPack& ids, uint32_t set) const {
        return sampler.draw(ids, CameraBatch::first_free_set + 2 * number + set);
    }
    Floats uniform(const SampleIdPack& ids, Stream stream) const {
        return ids.uniform((number << 8) + static_cast<uint32_t>(stream));
    }
};

}  // namespace nacre
