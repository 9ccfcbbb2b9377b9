#include <fmt/format.h>

#include "app/job/loaded_scene.h"
#include "benchmarks/benchmarks.h"
#include "benchmarks/profile.h"
#include "integrators/renderer.h"

namespace nacre::bench {
namespace {

void measure(const std::filesystem::path& file) {
    Diagnostics diagnostics([](const std::string&) {});
    const LoadedScene loaded({.file = file, .integrator = "mis", .size = "192x192"}, diagnostics);
    Film film{FilmState(loaded.scene().camera().film().layout())};
    Renderer renderer(loaded.scene(), loaded.integrator());
    const Profile time = profile(1, [&] { renderer.render(film, {.seconds = 4}); });
    const auto rays = static_cast<double>(renderer.rays());
    fmt::print("{:24} {:10.2f} {:10.0f} {:10.0f} {:9.0f}%\n", file.filename().string(), rays / time.total / 1e6,
               time.total / rays * 1e9, time.in_embree / rays * 1e9, 100 * time.in_embree / time.total);
}

}  // namespace

void rays(std::span<const std::filesystem::path> scenes) {
    fmt::print("{:24} {:>10} {:>10} {:>10} {:>10}\n", "mis, one thread", "M rays/s", "ns a ray", "in Embree",
               "its share");
    for (const auto& scene : scenes) measure(scene);
    if (!scenes.empty()) return;
    for (const char* name : {"cornell.xml", "smallpt.xml", "veach.xml", "material-ball.xml", "marbles.xml"})
        measure(std::filesystem::path(NACRE_SOURCE) / "scenes" / name);
}

}  // namespace nacre::bench
