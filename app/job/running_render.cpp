#include "app/job/running_render.h"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "core/film/noise.h"
#include "core/text/durations.h"

namespace nacre {

std::string Progress::text() const {
    std::string line = fmt::format("{:.{}f} spp in {}", samples, samples < 10 ? 1 : 0, format_duration(seconds));
    if (seconds_left && *seconds_left > 0) line += fmt::format(", {} left", format_duration(*seconds_left));
    if (noise) line += fmt::format(", noise {:.3g}", *noise);
    return line;
}

int with_threads(int threads, const std::function<void()>& work) {
    const int count = threads > 0 ? threads : tbb::info::default_concurrency();
    // TBB otherwise keeps to the number of cores.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
    tbb::task_arena(count).execute(work);
    return count;
}

RunningRender::RunningRender(const Scene& scene, const Integrator& integrator, Shard shard, Checkpoint start,
                             Budget budget, int threads)
    : start_(std::move(start.header)), film_(std::move(start.film)), renderer_(scene, integrator, {shard}) {
    if (budget.seconds) *budget.seconds -= start_.seconds;
    run_ = std::async(std::launch::async, [this, budget, threads] {
        with_threads(threads, [&] { finished_ = renderer_.render(film_, budget); });
        ended_after_ = stopwatch_.seconds();
    });
}

bool RunningRender::wait(std::chrono::milliseconds longest) const {
    if (run_.wait_for(longest) != std::future_status::ready) return false;
    run_.get();
    return true;
}

Progress RunningRender::progress() const {
    const double left = finished_ ? 0 : std::max(renderer_.control().expected_seconds - run_seconds(), 0.0);
    return {start_.seconds + run_seconds(), std::isfinite(left) ? std::optional(left) : std::nullopt,
            film_.mean_samples(), noise_of(film_.layout(), film_.tiles()), start_.rays + renderer_.rays()};
}

CheckpointHeader RunningRender::header() const {
    CheckpointHeader header = start_;
    header.seconds += run_seconds();
    header.rays += renderer_.rays();
    header.finished = finished_;
    return header;
}

}  // namespace nacre
