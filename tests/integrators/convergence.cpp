#include <fmt/format.h>

#include "core/film/noise.h"
#include "integrators/renderer.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

double true_noise(const Picture& picture, const Picture& truth) {
    double sum = 0;
    for (size_t i = 0; i < truth.pixels.size(); ++i)
        sum += (sqr(picture.pixels[i] - truth.pixels[i]) / (sqr(truth.pixels[i]) + noise_floor)).mean();
    return std::sqrt(sum / static_cast<double>(truth.pixels.size()));
}

TEST_CASE("the noise that is reported is within 1.5 times the true error") {
    for (const char* name : {"cornell.xml", "material-ball.xml"}) {
        const std::string scene = fmt::format(R"(<include filename="{}"/>)", (project_file("scenes") / name).string());
        const Picture truth = TestScene(scene, {.size = "48x48", .seed = "99"}).render(4096).picture();
        for (const char* sampler : {"sobol", "independent"}) {
            TestScene test(scene, {.sampler = sampler, .size = "48x48"});
            for (const Budget budget :
                 {Budget{.samples = 16}, Budget{.samples = 100}, Budget{.samples = 256}, Budget{.noise = 0.03}}) {
                const FilmState film = render(test.scene(), test.loaded().integrator(), budget);
                const double reported = *noise_of(film.layout, film.tiles);
                const double ratio = reported / true_noise(film.picture(), truth);
                INFO(std::string(name), " ", std::string(sampler), " at ", film.mean_samples(), " spp");
                CHECK(ratio > 1 / 1.5);
                CHECK(ratio < 1.5);
                CHECK(reported <= budget.noise.value_or(1));
            }
        }
    }
}

TEST_CASE("one pixel of 1e8 samples is right to 1e-4") {
    // A third of the pixel sees an emitter. Sums in floats would stop growing near 2^24.
    const TestScene test(camera({0, 0, 1}, {}, 3) + shape("rectangle", R"(<scale x="0.5" y="9"/>)", glow(0.7)),
                         {.integrator = "naive:max_depth=1", .size = "1x1"});
    const FilmState film = test.render(100'000'000);
    CHECK(film.pixels[0].count == 100'000'000);
    CHECK(film.picture().pixels[0][0] == near(0.7 / 3, 1e-4));
}

}  // namespace
}  // namespace nacre::test
