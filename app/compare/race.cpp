#include "app/compare/race.h"

#include <fmt/format.h>

#include <future>

#include "app/job/render_job.h"
#include "app/job/running_render.h"
#include "app/job/signals.h"
#include "core/text/durations.h"

namespace nacre {
namespace {

class Race {
public:
    Race(std::span<Contestant* const> contestants, const Budget& budget, Console& console,
         const std::function<void(Contestant&)>& after_slice)
        : contestants_(contestants), budget_(budget), console_(console), after_slice_(after_slice) {}

    bool run() {
        // A stop may have left the runs uneven.
        if (!run_slice([](const Contestant& contestant) { return std::max(contestant.samples(), 1u); })) return false;
        return budget_.seconds ? run_to_time(*budget_.seconds) : run_to_samples(*budget_.samples);
    }

    double share_done() const { return share_done_; }

    void save() {
        const Stopwatch saving;
        for (Contestant* contestant : contestants_) contestant->save();
        interval_ = default_checkpoint_interval(saving.seconds());
        since_save_ = {};
    }

private:
    /// Slices grow with a long race, which keeps its history short.
    static double slice_after(double seconds) { return std::max(1.0, seconds / 16); }

    bool run_to_time(double limit) {
        for (double until = std::min(limit / 128, 1.0);;
             until = std::min({limit, 1.5 * until, until + slice_after(until)})) {
            const auto target = [&](const Contestant& contestant) {
                const double samples = contestant.samples();
                return static_cast<uint32_t>(std::clamp(std::round(samples * until / contestant.seconds()), samples,
                                                        std::min(4 * samples, 4e9)));
            };
            const auto is_there = [&](const Contestant* contestant) {
                return target(*contestant) == contestant->samples() || contestant->seconds() > 0.995 * limit;
            };
            if (until == limit && std::ranges::all_of(contestants_, is_there)) return true;
            if (!run_slice(target)) return false;
            share_done_ = until / limit;
        }
    }

    bool run_to_samples(uint32_t limit) {
        while (true) {
            uint32_t done = limit;
            double slowest = 1e-9;
            for (const Contestant* contestant : contestants_) {
                done = std::min(done, contestant->samples());
                slowest = std::max(slowest, contestant->seconds());
            }
            share_done_ = static_cast<double>(done) / limit;
            if (done == limit) return true;
            const double step =
                std::clamp<double>(done * slice_after(slowest) / slowest, 1, std::min(done, limit - done));
            if (!run_slice([&](const Contestant& contestant) {
                    return std::max(done + static_cast<uint32_t>(step), contestant.samples());
                }))
                return false;
        }
    }

    bool run_slice(const std::function<uint32_t(const Contestant&)>& target_of) {
        std::vector<uint32_t> targets;
        for (const Contestant* contestant : contestants_) targets.push_back(target_of(*contestant));
        for (size_t run = 0; run < contestants_[0]->run_count(); ++run) {
            for (size_t turn = 0; turn < contestants_.size(); ++turn) {
                // Whoever goes first finds the caches cold, so that goes round.
                const size_t i = (turn + run) % contestants_.size();
                if (!contestants_[i]->advance(run, targets[i])) return false;
            }
        }
        for (Contestant* contestant : contestants_) {
            if (contestant->history.empty() || contestant->history.back().samples < contestant->samples())
                after_slice_(*contestant);
        }
        try {
            if (signals::take_save_request() || since_save_.seconds() > interval_) save();
        } catch (const OutputError& error) {
            console_.warn(fmt::format("{}; the comparison goes on", error.what()));
            since_save_ = {};
        }
        return true;
    }

    std::span<Contestant* const> contestants_;
    Budget budget_;
    Console& console_;
    const std::function<void(Contestant&)>& after_slice_;
    Stopwatch since_save_;
    double interval_ = default_checkpoint_interval(0);
    std::atomic<double> share_done_ = 0;
};

}  // namespace

bool race(std::span<Contestant* const> contestants, const Budget& budget, int threads, Console& console,
          const std::function<void(Contestant&)>& after_slice) {
    const signals::UnsavedWork guard;
    Race running(contestants, budget, console, after_slice);
    bool is_done = false;
    std::future<int> work =
        std::async(std::launch::async, [&] { return with_threads(threads, [&] { is_done = running.run(); }); });
    const Stopwatch stopwatch;
    while (work.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (signals::stop_requested()) std::ranges::for_each(contestants, &Contestant::stop);
        if (console.wants_progress()) console.show_progress(running.share_done(), format_duration(stopwatch.seconds()));
    }
    work.get();
    if (!is_done) running.save();
    return is_done;
}

}  // namespace nacre
