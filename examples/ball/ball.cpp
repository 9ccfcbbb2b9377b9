// Builds a scene in code, and renders it to ball.png. Nodes and parameters are named as in a scene file.

#include "app/console.h"
#include "app/job/loaded_scene.h"
#include "integrators/renderer.h"
#include "io/image/image_files.h"

using namespace nacre;

int main() {
    const SceneDescription description;
    Node& scene = *description.root;
    scene.add("sensor", "perspective").set("to_world", look_along({0, 5, 2}, {0, -5, -2}, {0, 0, 1}), {});
    scene.add("emitter", "constant");
    scene.add("shape", "sphere").add("bsdf", "roughconductor").set("material", std::string("Au"), {});
    scene.add("shape", "disk").set("to_world", translation({0, 0, -1}) * scaling({2, 2, 2}), {});

    Console console;
    const LoadedScene loaded(description, {.size = "320x240"}, console.diagnostics());
    write_image("ball.png", render(loaded.scene(), loaded.integrator(), {.samples = 16}).picture());
}
