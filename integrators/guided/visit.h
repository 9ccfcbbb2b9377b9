#pragma once

#include "integrators/guided/record.h"
#include "integrators/path/path_vertex.h"

namespace nacre {

/// What a guided path remembers, in its `note`.
struct Memory {
    /// Of its first hit, and of the last vertex at which it turned.
    uint32_t first_cell : Guide::cell_bits;
    uint32_t last_cell : Guide::cell_bits;
    /// About the logarithm of how many paths its camera ray has become.
    uint32_t splits : 32 - 2 * Guide::cell_bits;
};

/// A vertex at which light scatters, and what is planned there.
struct Visit {
    /// Of one technique.
    static constexpr uint32_t most_samples = 8;

    PathVertex* vertex = nullptr;
    /// Null before anything is learned.
    const Cell* cell = nullptr;
    Memory memory{};
    /// The mean numbers of samples.
    float scattering = 1;
    float lighting = 1;
    /// Of the scattered rays, that which the cell's lobes give.
    float guided_share = 0;
    /// How much an error in the light that leaves it counts in the picture.
    Spectrum stake;

    /// Where a technique takes this many samples. Empty where they have the ids that any repeats have.
    std::optional<SampleId> id_of(uint32_t repeat, float count) const {
        if (vertex->path().segments > 1 || count <= 1) return std::nullopt;
        return vertex->id_among(repeat, static_cast<uint32_t>(count));
    }

    Sample4 numbers(uint32_t set, uint32_t repeat, float count) const {
        const auto id = id_of(repeat, count);
        return id ? vertex->numbers(set, *id) : vertex->numbers(set, repeat);
    }

    /// With which one scattered ray takes this direction.
    float pdf(const Vec3& direction, float bsdf_pdf) const {
        return cell == nullptr ? bsdf_pdf : bsdf_pdf * (1 - guided_share) + cell->lobes.pdf(direction) * guided_share;
    }

    /// Of one of `count` samples. Returns the slot for the light that it finds.
    uint32_t record(Recorder& recorder, const Scene& scene, Record sample, float count) const {
        const Path& path = vertex->path();
        sample.value = (path.throughput / count).map([](float channel) { return channel > 1e-20f ? 1 / channel : 0; });
        sample.site = site_of(scene, vertex->surface(), -vertex->ray().direction);
        sample.importance = stake.mean() / sqr(count);
        sample.is_first_hit = path.segments == 1;
        return recorder.add(sample, path.slot);
    }
};

/// The samples that one technique takes at a group of visits. Each visit's lie together, and end with its repeat 0.
class Errands {
public:
    static constexpr size_t capacity = Wave::group_size * Visit::most_samples;

    struct Errand {
        uint8_t visit;
        uint8_t repeat;
    };

    void clear() { size_ = 0; }

    void add(size_t visit, uint32_t count) {
        // All that there could be are written, since a loop of a random length is mispredicted.
        for (uint32_t i = 0; i < Visit::most_samples; ++i)
            list_[size_ + i] = {static_cast<uint8_t>(visit), static_cast<uint8_t>(count - 1 - i)};
        size_ += std::min(count, Visit::most_samples);
    }

    std::span<const Errand> list() const { return std::span(list_).first(size_); }

private:
    std::array<Errand, capacity> list_{};
    size_t size_ = 0;
};

}  // namespace nacre
