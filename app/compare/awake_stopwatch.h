#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "core/schedule/stopwatch.h"

namespace nacre {

/// Leaves out the time for which the process is suspended. A frozen cgroup or a paused virtual machine sends no signal,
/// so a thread looks at the clock often, and a long gap between two looks does not count.
class AwakeStopwatch {
public:
    double seconds() {
        const std::scoped_lock lock(mutex_);
        return look();
    }

private:
    double look() {
        // This is well over the 0.1 s for which a container's quota of processor time may hold a thread back.
        constexpr double longest_gap = 0.25;
        const double now = clock_.seconds();
        const double gap = now - std::exchange(last_look_, now);
        if (gap > longest_gap) suspended_ += gap;
        return now - suspended_;
    }

    Stopwatch clock_;
    double last_look_ = 0;
    double suspended_ = 0;
    std::mutex mutex_;
    std::jthread watcher_{[this](const std::stop_token& stop) {
        std::condition_variable_any sleeper;
        std::unique_lock lock(mutex_);
        while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(20), [&] { return stop.stop_requested(); }))
            look();
    }};
};

}  // namespace nacre
