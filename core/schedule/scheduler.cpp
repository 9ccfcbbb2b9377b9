#include "core/schedule/scheduler.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "core/film/noise.h"
#include "core/schedule/flush_denormals.h"
#include "core/schedule/stopwatch.h"

namespace nacre {
namespace {

constexpr uint32_t most_samples = 0xfffffff0;
/// Long enough to hide the wait for a pass's last tile, and short enough that the picture stays even.
constexpr double pass_seconds = 0.5;

uint32_t end_of_block(uint32_t sample) { return block_of(sample).first + block_of(sample).count; }

class Run {
public:
    Run(Film& film, const Budget& budget, RunControl& control, const TileRenderer& render)
        : film_(film), budget_(budget), control_(control), render_(render), work_(film.layout().tile_count()) {}

    bool render(const PassStarter& start_pass) {
        double samples_a_second = 0;
        for (auto done = fewest_samples(); done && !is_out_of_time(*done); done = fewest_samples()) {
            if (control_.stop) return false;
            const Stopwatch pass;
            const uint32_t barrier = start_pass(*done, [&] { return control_.stop || is_out_of_time(*done); });
            if (control_.stop) return false;
            if (is_out_of_time(*done)) break;
            // Passes shrink as the time runs out, so that tiles end within one block of each other.
            const double affordable = samples_a_second * std::min(pass_seconds, seconds_left() * 0.75);
            const double extra = std::clamp<double>(affordable, 0, std::min(*done, limit_ - *done - 1));
            const uint32_t target = std::min({end_of_block(*done + static_cast<uint32_t>(extra)), limit_, barrier});
            tbb::parallel_for(
                size_t{0}, work_.size(), [&](size_t tile) { render_tile(tile, target); }, tbb::simple_partitioner());
            samples_a_second = (target - *done) / pass.seconds();
            control_.expected_seconds = std::min(expected_seconds(), budget_.seconds.value_or(unbounded));
        }
        return true;
    }

private:
    /// What a tile has cost.
    struct Work {
        double seconds = 0;
        /// Over the last half or so of its samples: the first, small blocks are slower.
        double recent_seconds = 0;
        double recent_samples = 0;
    };

    double seconds_left() const { return budget_.seconds.value_or(unbounded) - stopwatch_.seconds(); }
    bool is_out_of_time(uint32_t samples) const { return samples > 0 && seconds_left() <= 0; }

    /// A function of the tile's state alone, so that where a tile stops does not depend on passes or resumes.
    double samples_wanted(const FilmState::Tile& tile) const {
        const double wanted = budget_.noise ? samples_for_noise(tile, *budget_.noise) : unbounded;
        return std::min<double>(std::ceil(wanted / 16) * 16, limit_);
    }

    /// Of the tiles that want more.
    std::optional<uint32_t> fewest_samples() const {
        std::optional<uint32_t> fewest;
        for (const FilmState::Tile& tile : film_.tiles()) {
            if (tile.samples < samples_wanted(tile)) fewest = std::min(fewest.value_or(most_samples), tile.samples);
        }
        return fewest;
    }

    void render_tile(size_t index, uint32_t target) {
        [[maybe_unused]] const FlushDenormals flush;
        for (FilmState::Tile tile = film_.tile(index); tile.samples < std::min<double>(target, samples_wanted(tile));
             tile = film_.tile(index)) {
            if (control_.stop || is_out_of_time(tile.samples)) return;
            const SampleBlock block{tile.samples, std::min(end_of_block(tile.samples), target) - tile.samples};
            const Stopwatch stopwatch;
            render_(index, block);
            const double seconds = stopwatch.seconds();
            const double kept = sqr(static_cast<double>(block.first) / (block.first + block.count));
            Work& work = work_[index];
            work = {work.seconds + seconds, work.recent_seconds * kept + seconds,
                    work.recent_samples * kept + block.count};
        }
    }

    double expected_seconds() const {
        if (!budget_.samples && !budget_.noise) return unbounded;
        double spent = 0;
        double to_come = 0;
        for (size_t index = 0; index < work_.size(); ++index) {
            const FilmState::Tile tile = film_.tile(index);
            const Work& work = work_[index];
            spent += work.seconds;
            if (work.recent_samples == 0) continue;
            to_come += std::max(samples_wanted(tile) - tile.samples, 0.0) * work.recent_seconds / work.recent_samples;
        }
        return spent > 0 ? stopwatch_.seconds() * (1 + to_come / spent) : unbounded;
    }

    Film& film_;
    Budget budget_;
    RunControl& control_;
    const TileRenderer& render_;
    uint32_t limit_ = std::min(budget_.samples.value_or(most_samples), most_samples);
    std::vector<Work> work_;
    Stopwatch stopwatch_;
};

}  // namespace

bool render_in_passes(Film& film, const Budget& budget, RunControl& control, const PassStarter& start_pass,
                      const TileRenderer& render) {
    return Run(film, budget, control, render).render(start_pass);
}

}  // namespace nacre
