#pragma once

#include <future>

#include "core/schedule/stopwatch.h"
#include "integrators/renderer.h"
#include "io/checkpoint/checkpoint.h"

namespace nacre {

/// How a render is going.
struct Progress {
    /// The time counts over all of its runs.
    double seconds;
    /// Empty until a whole pass has been timed.
    std::optional<double> seconds_left;
    double samples;
    std::optional<double> noise;
    uint64_t rays;

    /// The share runs from 0 to 1.
    double share() const { return seconds_left && seconds > 0 ? seconds / (seconds + *seconds_left) : 0; }
    std::string text() const;
};

/// Runs `work` with this many threads, or with one for each core at 0. Returns how many that was.
int with_threads(int threads, const std::function<void()>& work);

/// A render that goes on in the background while it lives. Any thread may look at it.
class RunningRender {
public:
    /// Goes on from `start`. The budget's seconds include those that `start` has used.
    RunningRender(const Scene& scene, const Integrator& integrator, Shard shard, Checkpoint start, Budget budget,
                  int threads);
    RunningRender(const RunningRender&) = delete;
    RunningRender& operator=(const RunningRender&) = delete;
    ~RunningRender() { stop(); }

    void stop() { renderer_.control().stop = true; }
    /// Returns whether the run has ended, and throws what its workers threw.
    bool wait(std::chrono::milliseconds longest) const;

    const Film& film() const { return film_; }
    const Renderer& renderer() const { return renderer_; }
    Progress progress() const;
    /// Gives the header of a checkpoint taken now.
    CheckpointHeader header() const;

private:
    double run_seconds() const { return std::min(stopwatch_.seconds(), ended_after_.load()); }

    CheckpointHeader start_;
    Film film_;
    Renderer renderer_;
    Stopwatch stopwatch_;
    std::atomic<double> ended_after_ = unbounded;
    std::atomic<bool> finished_ = false;
    /// Last, so that destruction waits for it first.
    std::shared_future<void> run_;
};

}  // namespace nacre
