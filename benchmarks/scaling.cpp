#include <fmt/format.h>
#include <tbb/info.h>

#include "app/job/loaded_scene.h"
#include "benchmarks/benchmarks.h"
#include "benchmarks/profile.h"
#include "integrators/renderer.h"

namespace nacre::bench {
namespace {

void measure(const std::filesystem::path& file, const std::string& name, const std::string& integrator,
             uint32_t samples) {
    Diagnostics diagnostics([](const std::string&) {});
    const LoadedScene loaded({.file = file, .integrator = integrator, .size = "160x160"}, diagnostics);
    const int threads = std::max(tbb::info::default_concurrency(), 2);
    const Profile time = profile(threads, [&] { render(loaded.scene(), loaded.integrator(), {.samples = samples}); });
    // All idle time is put down to work that one thread does while the others wait, which is the worst case.
    const double serial = time.idle / (threads - 1) / (time.total - time.idle);
    fmt::print("{:24} {:8.1f} {:9.2f}% {:9.2f}% {:10.0f}\n", name, time.total / threads, 100 * time.idle / time.total,
               100 * serial, 1 / (serial + (1 - serial) / 64));
}

}  // namespace

void scaling(std::span<const std::filesystem::path> scenes) {
    const std::filesystem::path file =
        scenes.empty() ? std::filesystem::path(NACRE_SOURCE) / "scenes/cornell.xml" : scenes[0];
    fmt::print("{:24} {:>8} {:>10} {:>10} {:>10}\n", "160x160", "seconds", "idle", "serial", "64 cores");
    for (const auto& [name, samples] : {std::pair("mis", 384),
                                        {"nee", 384},
                                        {"naive", 512},
                                        {"guided", 256},
                                        {"whitted", 256},
                                        {"bdpt", 48},
                                        {"sppm", 64}})
        measure(file, name, name, samples);
    measure(file, "guided's training", "guided", 1);
}

}  // namespace nacre::bench
