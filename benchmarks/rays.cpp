#include <fmt/format.h>

#include "app/job/loaded_scene.h"
#include "app/job/running_render.h"
#include "benchmarks/benchmarks.h"
#include "core/schedule/stopwatch.h"
#include "integrators/path/wave.h"

namespace nacre::bench {
namespace {

/// Runs a path tracer, and adds up the time that it spends in packets of rays.
class TimedTracer final : public Integrator {
public:
    explicit TimedTracer(const PathTracer& tracer) : Integrator(tracer.settings()), tracer_(tracer) {}

    std::unique_ptr<Worker> make_worker(const Scene& scene) const override {
        auto wave = std::make_unique<Wave>(tracer_, scene);
        wave->time_traversal(traversal_seconds);
        return wave;
    }

    mutable double traversal_seconds = 0;

private:
    const PathTracer& tracer_;
};

void measure(const std::filesystem::path& file) {
    Diagnostics diagnostics([](const std::string&) {});
    const LoadedScene loaded({.file = file, .integrator = "mis", .size = "192x192"}, diagnostics);
    const TimedTracer timed(dynamic_cast<const PathTracer&>(loaded.integrator()));
    Film film{FilmState(loaded.scene().camera().film().layout())};
    Renderer renderer(loaded.scene(), timed);
    const Stopwatch stopwatch;
    with_threads(1, [&] { renderer.render(film, {.samples = 64}); });
    const double seconds = stopwatch.seconds();
    const auto rays = static_cast<double>(renderer.rays());
    fmt::print("{:24} {:10.2f} {:10.0f} {:10.0f} {:9.0f}%\n", file.filename().string(), rays / seconds / 1e6,
               seconds / rays * 1e9, timed.traversal_seconds / rays * 1e9, 100 * timed.traversal_seconds / seconds);
}

}  // namespace

void rays(std::span<const std::filesystem::path> scenes) {
    fmt::print("{:24} {:>10} {:>10} {:>10} {:>10}\n", "mis, one thread", "M rays/s", "ns a ray", "in Embree",
               "its share");
    for (const auto& scene : scenes) measure(scene);
    if (!scenes.empty()) return;
    for (const char* name : {"cornell.xml", "smallpt.xml", "veach.xml", "material-ball.xml"})
        measure(std::filesystem::path(NACRE_SOURCE) / "scenes" / name);
}

}  // namespace nacre::bench
