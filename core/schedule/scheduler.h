#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "core/film/film.h"
#include "core/schedule/shard.h"

namespace nacre {

/// A run ends at the first limit that it reaches.
struct Budget {
    /// Each pixel gets this many, counted from the start of the film.
    std::optional<uint32_t> samples;
    /// Counted from the start of the run. Each pixel gets one sample, however short this is.
    std::optional<double> seconds;
    /// Each tile stops once it is down to this: see noise.h.
    std::optional<double> noise;

    bool is_unlimited() const { return !samples && !seconds && !noise; }
    friend bool operator==(const Budget&, const Budget&) = default;
};

/// What a run shares with the threads that watch it.
struct RunControl {
    /// Set it to end the run within one batch of paths.
    std::atomic<bool> stop = false;
    /// How long the run will take in all, judged from what each tile has cost; infinite until that is known.
    std::atomic<double> expected_seconds = unbounded;
};

/// Renders a block of one tile and adds it to the film, unless the run is stopped meanwhile.
using TileRenderer = std::function<void(size_t tile, SampleBlock block)>;

/// Called before each pass, while no tile is being rendered, with the fewest samples of a tile that wants more, and
/// with a test of whether the run has ended meanwhile. Returns the count at which the pass ends.
using PassStarter = std::function<uint32_t(uint32_t sample, const std::function<bool()>& is_stopped)>;

/// Renders the film in passes over all its tiles, with the threads of the caller's TBB arena, until the budget is spent
/// or the run is stopped. Within a pass a tile waits for no other, unless it is more than a block ahead of it. The
/// clock decides only where the run ends, never what a sample is. Returns whether the budget is spent.
bool render_in_passes(Film& film, const Budget& budget, RunControl& control, const PassStarter& start_pass,
                      const TileRenderer& render);

}  // namespace nacre
