#include "core/schedule/scheduler.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <map>
#include <queue>

#include "core/film/noise.h"
#include "core/schedule/flush_denormals.h"
#include "core/schedule/stopwatch.h"

namespace nacre {
namespace {

constexpr uint32_t most_samples = 0xfffffff0;

uint32_t end_of_block(uint32_t sample) { return block_of(sample).first + block_of(sample).count; }

class Run {
public:
    Run(Film& film, const Budget& budget, RunControl& control, const TileRenderer& render)
        : film_(film), budget_(budget), control_(control), render_(render), work_(film.layout().tile_count()) {}

    bool render(const PassStarter& start_pass) {
        for (auto done = fewest_samples(); done && !is_out_of_time(*done); done = fewest_samples()) {
            if (control_.stop) return false;
            pass_end_ = start_pass(*done, [&] { return control_.stop || is_out_of_time(*done); });
            if (control_.stop) return false;
            if (is_out_of_time(*done)) break;
            render_pass();
        }
        return true;
    }

private:
    /// What a tile has cost.
    struct Work {
        double seconds = 0;
        /// These cover the last half or so of its samples: the first, small blocks are slower.
        double recent_seconds = 0;
        double recent_samples = 0;
    };

    double seconds_left() const { return budget_.seconds.value_or(unbounded) - stopwatch_.seconds(); }
    bool is_out_of_time(uint32_t samples) const { return samples > 0 && seconds_left() <= 0; }

    /// This is a function of the tile's state alone, so that where a tile stops does not depend on passes or resumes.
    double samples_wanted(const FilmState::Tile& tile) const {
        const double wanted = budget_.noise ? samples_for_noise(tile, *budget_.noise) : unbounded;
        return std::min<double>(std::ceil(wanted / 16) * 16, limit_);
    }

    /// Looks only at the tiles that want more.
    std::optional<uint32_t> fewest_samples() const {
        std::optional<uint32_t> fewest;
        for (const FilmState::Tile& tile : film_.tiles()) {
            if (tile.samples < samples_wanted(tile)) fewest = std::min(fewest.value_or(most_samples), tile.samples);
        }
        return fewest;
    }

    void render_pass() {
        {
            const std::scoped_lock lock(mutex_);
            waiting_ = {};
            tiles_at_.clear();
            for (size_t index = 0; index < work_.size(); ++index) enqueue(index);
            start_tiles();
        }
        tasks_.wait();
        control_.expected_seconds = expected_seconds();
    }

    void enqueue(size_t index) {
        const FilmState::Tile tile = film_.tile(index);
        if (tile.samples >= std::min<double>(pass_end_, samples_wanted(tile))) return;
        waiting_.emplace(tile.samples, index);
        ++tiles_at_[tile.samples];
    }

    /// Starts those with the fewest samples. None gets more than a block ahead of the last, so the picture stays even.
    void start_tiles() {
        while (running_ < threads_ && !waiting_.empty() && !control_.stop) {
            const auto [samples, index] = waiting_.top();
            if (samples > end_of_block(tiles_at_.begin()->first) || is_out_of_time(samples)) return;
            waiting_.pop();
            ++running_;
            const SampleBlock block{samples, std::min({end_of_block(samples), pass_end_, limit_}) - samples};
            tasks_.run([this, tile = index, block] { render_block(tile, block); });
        }
    }

    void render_block(size_t index, SampleBlock block) {
        [[maybe_unused]] const FlushDenormals flush;
        const Stopwatch stopwatch;
        render_(index, block);
        const double seconds = stopwatch.seconds();
        const double kept = sqr(static_cast<double>(block.first) / (block.first + block.count));

        const std::scoped_lock lock(mutex_);
        Work& work = work_[index];
        work = {work.seconds + seconds, work.recent_seconds * kept + seconds, work.recent_samples * kept + block.count};
        --running_;
        enqueue(index);
        const bool was_last = --tiles_at_[block.first] == 0;
        if (was_last) tiles_at_.erase(block.first);
        start_tiles();
        if (was_last && since_forecast_.seconds() > 0.05) {
            control_.expected_seconds = expected_seconds();
            since_forecast_ = {};
        }
    }

    double expected_seconds() const {
        const double most = budget_.seconds.value_or(unbounded);
        if (!budget_.samples && !budget_.noise) return most;
        double spent = 0;
        double to_come = 0;
        for (size_t index = 0; index < work_.size(); ++index) {
            const FilmState::Tile tile = film_.tile(index);
            const Work& work = work_[index];
            spent += work.seconds;
            if (work.recent_samples == 0) continue;
            to_come += std::max(samples_wanted(tile) - tile.samples, 0.0) * work.recent_seconds / work.recent_samples;
        }
        return spent > 0 ? std::min(stopwatch_.seconds() * (1 + to_come / spent), most) : most;
    }

    Film& film_;
    Budget budget_;
    RunControl& control_;
    const TileRenderer& render_;
    uint32_t limit_ = std::min(budget_.samples.value_or(most_samples), most_samples);
    uint32_t pass_end_ = 0;
    int threads_ = tbb::this_task_arena::max_concurrency();
    Stopwatch stopwatch_;

    /// This guards the members that follow it.
    std::mutex mutex_;
    std::vector<Work> work_;
    /// Each entry is a tile's sample count and its index.
    using Waiting = std::pair<uint32_t, size_t>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    /// Counts the tiles that wait or run, by their samples.
    std::map<uint32_t, size_t> tiles_at_;
    int running_ = 0;
    Stopwatch since_forecast_;
    tbb::task_group tasks_;
};

}  // namespace

bool render_in_passes(Film& film, const Budget& budget, RunControl& control, const PassStarter& start_pass,
                      const TileRenderer& render) {
    return Run(film, budget, control, render).render(start_pass);
}

}  // namespace nacre
