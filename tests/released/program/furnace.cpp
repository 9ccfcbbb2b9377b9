// Renders the inside of a glowing sphere of albedo 1/2, whose radiance is 2, in three of the library's ways. Prints
// each picture's mean.

#include <iostream>

#include "app/console.h"
#include "app/job/loaded_scene.h"
#include "integrators/path/wave.h"
#include "integrators/renderer.h"

using namespace nacre;

namespace {

/// Runs a path tracer's `step` in a Wave of its own.
class Stepper final : public Integrator {
public:
    explicit Stepper(const PathTracer& tracer) : Integrator(tracer.settings()), tracer_(tracer) {}

    std::unique_ptr<Worker> make_worker(const Scene& scene) const override {
        return std::make_unique<Wave>(tracer_, scene);
    }

private:
    const PathTracer& tracer_;
};

void print_mean(const FilmState& film) {
    double sum = 0;
    for (const Spectrum& pixel : film.picture().pixels) sum += pixel.mean();
    std::cout << sum / static_cast<double>(film.pixels.size()) << '\n';
}

}  // namespace

int main() {
    const SceneDescription description;
    Node& scene = *description.root;
    scene.add("sensor", "perspective");
    Node& sphere = scene.add("shape", "sphere");
    sphere.set("flip_normals", true, {});
    sphere.add("bsdf", "diffuse");
    sphere.add("emitter", "area");

    Console console;
    const LoadedScene loaded(description, {.size = "24x16"}, console.diagnostics());
    print_mean(render(loaded.scene(), loaded.integrator(), {.samples = 64}));
    print_mean(render(loaded.scene(), Stepper(dynamic_cast<const PathTracer&>(loaded.integrator())), {.samples = 64}));

    Film film{FilmState(loaded.scene().camera().film().layout())};
    Renderer renderer(loaded.scene(), loaded.integrator());
    for (const uint32_t samples : {5, 64}) renderer.render(film, {.samples = samples});
    print_mean(film.snapshot());
}
