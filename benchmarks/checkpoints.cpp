#include <fmt/format.h>
#include <unistd.h>

#include <ctime>

#include "app/job/outputs.h"
#include "app/job/running_render.h"
#include "benchmarks/benchmarks.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre::bench {
namespace {

double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The processor time that the workers get for each second that `wait` takes.
double workers_at_work(const std::function<void()>& wait) {
    const auto used = [] { return seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID); };
    const double before = used();
    const Stopwatch stopwatch;
    wait();
    return (used() - before) / stopwatch.seconds();
}

}  // namespace

void checkpoints() {
    namespace fs = std::filesystem;
    // Not the system's temporary folder, which may be in memory.
    const fs::path folder = fmt::format("nacre-bench-{}", getpid());
    fs::create_directory(folder);
    Diagnostics diagnostics([](const std::string&) {});
    const LoadedScene loaded({.file = fs::path(NACRE_SOURCE) / "scenes/cornell.xml", .size = "3840x2160"}, diagnostics);
    const Outputs outputs({{folder / "picture.exr", folder / "picture.png"}});
    CheckpointStore store(folder / "checkpoint.exr");
    const RunningRender render(loaded.scene(), loaded.integrator(), {},
                               {{}, FilmState(loaded.scene().camera().film().layout())}, {.samples = 1 << 20}, 0);
    while (render.progress().samples < 1) render.wait(std::chrono::milliseconds(100));

    constexpr int saves = 3;
    const double undisturbed = workers_at_work([&] { render.wait(std::chrono::seconds(5)); });
    const Stopwatch saving;
    const double disturbed = workers_at_work([&] {
        for (int i = 0; i < saves; ++i) {
            const FilmState film = render.film().snapshot();
            store.save(render.header(), film);
            outputs.write(film, {}, false);
        }
    });
    const double cost = saving.seconds() / saves;
    const double interval = default_checkpoint_interval(cost);
    fmt::print("3840x2160: a save of {} MB with its EXR and PNG takes {:.1f} s, every {:.0f} s\n",
               fs::file_size(store.path()) / 1000000, cost, interval);
    fmt::print("the workers keep {:.0f}% of their time meanwhile, so saves cost {:.2f}% of the render\n",
               100 * disturbed / undisturbed, 100 * (1 - disturbed / undisturbed) * cost / (cost + interval));
    fs::remove_all(folder);
}

}  // namespace nacre::bench
