#pragma once

#include <mutex>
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
    void add(size_t tile, uint32_t count, std::span<const Spectrum> values, std::span<const Splat> splats);

    /// Each tile as it was between two calls of `add`.
    FilmState snapshot() const;
    /// The state itself, for when no worker is left.
    const FilmState& at_rest() const { return state_; }

private:
    void add_splats(std::span<const Splat> splats);

    FilmState state_;
    mutable std::vector<std::mutex> tile_locks_;
    /// Taken before a tile's lock, by snapshots and by workers that bring splats.
    mutable std::mutex splat_lock_;
};

}  // namespace nacre
