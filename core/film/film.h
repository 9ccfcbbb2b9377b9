#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "core/film/film_state.h"

namespace nacre {

/// Light that reaches a pixel other than the one being sampled, as in light tracing.
struct Splat {
    int x;
    int y;
    /// An estimate of the pixel's value divided by the whole picture's pixel count.
    Spectrum value;
};

/// A FilmState that workers add to while other threads take snapshots. Only one worker has a tile at a time.
class Film {
public:
    explicit Film(FilmState state);

    const FilmLayout& layout() const { return state_.layout; }
    const spectral::Bands& spectral_bands() const { return state_.bands; }
    const compositing::Layers& layers() const { return state_.layers; }
    FilmState::Tile tile(size_t index) const;
    std::vector<FilmState::Tile> tiles() const;
    double mean_samples() const;

    /// Adds the next `count` samples of each of a tile's pixels; `values` holds one pixel's after another's.
    /// A value that is not finite is left out. The samples must not run past a power of two.
    void add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<Splat> splats,
             const spectral::BandSamples& bands = {});

    /// For a film that gets splats. A tile's noise then depends on all the others, so it is measured when the last one
    /// reaches a power of two, which none may pass before; and all tiles get the same estimate. Call it while no worker
    /// runs.
    void expect_splats();

    /// Call it while no worker runs.
    void keep_learned(std::string learned);
    std::string learned() const;

    /// Each tile as it was between two calls of `add`.
    FilmState snapshot() const;
    /// The state itself, for when no worker is left.
    const FilmState& at_rest() const { return state_; }

private:
    void add_splats(std::span<Splat> splats);
    void add_band_splats(const spectral::BandSamples& bands);
    void add_samples(size_t tile, uint32_t count, std::span<const Spectrum> values, const spectral::BandSamples& bands);
    void pool_noise(uint32_t samples);

    FilmState state_;
    mutable std::vector<std::mutex> tile_locks_;
    /// A worker that brings splats holds its own tile's from before the first until its samples are in, and a snapshot
    /// holds them all. They are taken before any other lock.
    mutable std::vector<std::mutex> splat_locks_;
    std::vector<std::mutex> row_locks_;
    mutable std::mutex learned_lock_;
    std::once_flag splats_allocated_;
    /// The sum of the tiles' sample counts, where noise is pooled.
    std::atomic<uint64_t> tile_samples_ = 0;
    bool pools_noise_ = false;
};

}  // namespace nacre
