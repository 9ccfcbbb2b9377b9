#include "core/scene/registry.h"
#include "integrators/ray_integrator.h"
#include "integrators/renderer.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

TEST_CASE("every integrator gives the same bits for 1, 2 and 7 threads") {
    for (const Plugin* plugin : plugins_of_kind("integrator")) {
        if (plugin->traits.stochastic) continue;
        for (const char* name : {"smallpt.xml", "material-ball.xml"}) {
            CAPTURE(plugin->name);
            const TestScene test(project_scene(name), {.integrator = std::string(plugin->name), .size = "50x37"});
            const FilmState alone = test.render(21, 1);
            CHECK(mean_of(alone.picture()) != 0);
            CHECK((test.render(21, 2) == alone));
            CHECK((test.render(21, 7) == alone));
        }
    }
}

TEST_CASE("a crop has the pixels of the whole picture, and another seed has others") {
    const Picture whole = TestScene(project_scene("cornell.xml"), {.size = "40x40"}).render(8).picture();
    const Picture crop =
        TestScene(project_scene("cornell.xml"), {.size = "40x40", .crop = "7,20,9,5"}).render(8).picture();
    const Picture other = TestScene(project_scene("cornell.xml"), {.size = "40x40", .seed = "1"}).render(8).picture();
    CHECK(crop.at(3, 2) == whole.at(10, 22));
    CHECK(other.at(10, 22) != whole.at(10, 22));
}

TEST_CASE("the project's scenes load without a warning, and give light") {
    for (const auto& entry : std::filesystem::directory_iterator(project_file("scenes"))) {
        if (entry.path().extension() != ".xml") continue;
        CAPTURE(entry.path().string());
        Diagnostics strict([](const std::string&) {}, true);
        const LoadedScene loaded({.file = entry.path(), .size = "32x24"}, strict);
        const FilmState film = render(loaded.scene(), loaded.integrator(), {.samples = 4});
        CHECK(film.invalid_samples() == 0);
        CHECK(mean_of(film.picture()) > 0.01);
    }
}

TEST_CASE("a NaN sample is left out, counted, and reported with its pixel and index") {
    class Faulty final : public Integrator {
    public:
        Faulty() : Integrator({}) {}
        std::unique_ptr<Worker> make_worker(const Scene&) const override { return std::make_unique<FaultyWorker>(); }

    private:
        struct FaultyWorker final : Worker {
            void trace(CameraBatch& batch) override {
                for (size_t i = 0; i < batch.ids.size(); ++i) {
                    batch.radiance[i] =
                        batch.ids[i].key == batch.sampler.key_of_pixel(3, 5) && batch.ids[i].index == 6 ? NAN : 2;
                }
            }
        };
    };
    const TestScene test(camera({0, 0, 1}, {}));
    const Faulty faulty;
    Film film{FilmState(test.scene().camera().film().layout())};
    Renderer renderer(test.scene(), faulty);
    renderer.render(film, {.samples = 8});
    CHECK(film.at_rest().invalid_samples() == 1);
    CHECK((renderer.invalid_samples() == std::set<InvalidSample>{{3, 5, 6}}));
    CHECK(mean_of(film.at_rest().picture()) == near(2, 1e-6));
}

}  // namespace
}  // namespace nacre::test
