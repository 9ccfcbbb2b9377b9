#pragma once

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
    explicit Film(FilmState state) : state_(std::move(state)), tile_locks_(state_.tiles.size()) {}

    const FilmLayout& layout() const { return state_.layout; }
    FilmState::Tile tile(size_t index) const;
    std::vector<FilmState::Tile> tiles() const;
    double mean_samples() const;

    /// Adds the next `count` samples of each of a tile's pixels; `values` holds one pixel's after another's.
    /// A value that is not finite is left out. The samples must not run past a power of two.
    void add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<Splat> splats);

    /// For a film that gets splats. A tile's noise then depends on all the others, so it is measured when the last one
    /// reaches a power of two, which none may pass before; and all tiles get the same estimate. Call it while no worker
    /// runs.
    void expect_splats();

    /// Call it while no worker runs.
    void keep_learned(std::string learned);

    /// Each tile as it was between two calls of `add`.
    FilmState snapshot() const;
    /// The state itself, for when no worker is left.
    const FilmState& at_rest() const { return state_; }

private:
    void add_splats(std::span<Splat> splats);
    void add_samples(size_t tile, uint32_t count, std::span<const Spectrum> values);

    FilmState state_;
    mutable std::vector<std::mutex> tile_locks_;
    /// Workers that bring splats share this, and a snapshot has it alone. It is taken before any other.
    mutable std::shared_mutex splat_lock_;
    /// Keeps newcomers out while someone waits to have `splat_lock_` alone.
    mutable std::mutex turnstile_;
    std::array<std::mutex, 64> row_locks_;
    bool pools_noise_ = false;
};

}  // namespace nacre
