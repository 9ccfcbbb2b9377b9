// Sharing paths between pixels. That it converges to the right picture on lit scenes is in agreement.cpp.

#include <numeric>

#include "app/compare/bias.h"
#include "app/compare/metrics.h"
#include "core/film/noise.h"
#include "integrators/guided/advice.h"
#include "integrators/renderer.h"
#include "integrators/replay.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

FilmState render_replica(TestScene& test, uint32_t samples, uint32_t replica) {
    Film film{empty_film(test.scene(), test.loaded().integrator())};
    Renderer(test.scene(), test.loaded().integrator(), {.replica = replica}).render(film, {.samples = samples});
    return film.at_rest();
}

TEST_CASE("white things vanish in a furnace, although their pixels see each other's paths only in part") {
    std::string elements =
        camera({0, -3, 2}, {}, 2) + white_sky + shape("rectangle", "", bsdf("diffuse:reflectance=1"));
    for (int i = 0; i < 9; ++i)
        elements += shape("cube",
                          fmt::format(R"(<scale x="0.04" y="0.2" z="0.3"/><translate x="{}" y="{}" z="0.31"/>)",
                                      0.2 * i - 0.8, 0.3 * (i % 3) - 0.3),
                          bsdf(i == 4 ? "mirror" : "diffuse:reflectance=1"));
    for (const char* integrator : {"mis:reuse=4", "mis:reuse=16", "guided:reuse=16"}) {
        CAPTURE(integrator);
        const Picture picture = TestScene(elements, {.integrator = integrator, .size = "21x19"}).render(1024).picture();
        CHECK(mean_of(picture) == near(1, 0.002));
        for (const Spectrum pixel : picture.pixels) CHECK(pixel.mean() == near(1, 0.1));
    }
}

TEST_CASE("a pixel gets every channel from neighbours that reflect none of it, at any wavelengths") {
    const std::string floor = shape("rectangle", "", bsdf("diffuse", R"(<texture type="checkerboard" name="reflectance">
        <rgb name="color0" value="0.8, 0, 0"/><rgb name="color1" value="0, 0, 0.8"/><transform name="to_uv"><scale value="4"/></transform></texture>)"));
    // A pale ball passes the sky's light on, so that both a ray's emission and its reflection are shared.
    const std::string elements = camera({0, 0, 1}, {}, 2) + white_sky + floor +
                                 shape("sphere", R"(<translate z="3"/>)", bsdf("plastic:diffuse_reflectance=0.9"));
    for (const bool is_spectral : {false, true}) {
        const auto mean_under = [&](const char* integrator) {
            const Picture picture =
                TestScene(elements, {.integrator = integrator, .spectral = is_spectral}).render(4096).picture();
            return std::accumulate(picture.pixels.begin(), picture.pixels.end(), Spectrum());
        };
        const Spectrum shared = mean_under("mis:reuse=16");
        const Spectrum alone = mean_under("mis");
        for (const int channel : {0, 2}) CHECK(shared[channel] == near(alone[channel], 0.005));
    }
}

TEST_CASE("a highlight that each pixel sees from another angle is shared without bias") {
    // The lamp lights the floor only by way of the metal ceiling, and the few pixels lie far apart.
    for (const char* ceiling : {"roughconductor:alpha=0.03", "roughconductor:alpha=0.15", "roughplastic:alpha=0.1"}) {
        INFO(std::string(ceiling));
        const std::string elements =
            camera({0, 0, 0.1}, {}, 0.8) + shape("rectangle", "", bsdf("diffuse")) +
            shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="1"/>)", bsdf(ceiling)) +
            shape("disk", R"(<scale value="0.4"/><translate x="0.6" z="0.5"/>)", glow(100));
        TestScene alone(elements, {.max_depth = "3"});
        TestScene shared(elements, {.integrator = "mis:reuse=16", .max_depth = "3"});
        const Picture truth = render_replica(alone, 1 << 17, 1).picture();
        const Picture picture = shared.render(1 << 16).picture();
        for (size_t i = 0; i < truth.pixels.size(); ++i)
            CHECK(std::abs((picture.pixels[i] - truth.pixels[i]).mean()) < 0.06 * mean_of(truth));
    }
}

TEST_CASE("in the Cornell box, reuse leaves a third of the error or less, and the reported noise is still right") {
    const SceneOptions alone{.size = "96x96"};
    SceneOptions shared = alone;
    shared.integrator = "mis:reuse=16";
    // The lamp's edge, which reuse cannot help, is left out.
    shared.crop = "0,24,96,72";
    TestScene test(project_scene("cornell.xml"), shared);
    const Picture truth = render_replica(test, 512, 1).picture();
    const FilmState film = test.render(32);
    const double error = errors_of(film.picture(), truth).relative_mse;
    CHECK(3 * error <
          errors_of(
              TestScene(project_scene("cornell.xml"), {.size = alone.size, .crop = shared.crop}).render(32).picture(),
              truth)
              .relative_mse);
    CHECK(*noise_of(film.layout, film.tiles) == near(std::sqrt(error), 0.25));
}

TEST_CASE("the bias verdict allows for noise that only some pixels share, and still catches 3%") {
    TestScene test(project_scene("smallpt.xml"), {.integrator = "mis:reuse=16", .size = "128x32", .max_depth = "3"});
    std::vector<Picture> runs;
    for (uint32_t replica = 1; replica <= 48; ++replica) runs.push_back(render_replica(test, 8, replica).picture());
    const auto ensemble = [&](size_t nth) { return Ensemble(std::span(runs).subspan(4 * nth, 4)); };
    int alarms = 0;
    for (size_t one = 0; one < 12; ++one) {
        for (size_t other = 0; other < one; ++other)
            alarms += judge(ensemble(one), ensemble(other)).biased == true ? 1 : 0;
    }
    CHECK(alarms <= 2);
    for (Picture& run : std::span(runs).first(4)) {
        for (Spectrum& pixel : run.pixels) pixel *= 1.03f;
    }
    CHECK(judge(ensemble(0), ensemble(1)).biased == true);
}

TEST_CASE("with reuse, a probe gives the very sample, and a crop of whole squares the very pixels") {
    for (const char* integrator : {"mis:reuse=16", "guided:reuse=16"}) {
        TestScene test(project_scene("cornell.xml"), {.integrator = integrator, .size = "37x35"});
        const Picture whole = test.render(1).picture();
        Spectrum sum;
        const std::vector<ReplayedPath> paths = replay(test.scene(), test.loaded().integrator(), 34, 19, {0, 1}, 1, "");
        for (const ReplayedPath& path : paths) sum += path.value;
        CHECK(sum / static_cast<float>(paths.size()) == whole.at(34, 19));
        CHECK(paths[0].vertices.size() > 1);
        CHECK(TestScene(project_scene("cornell.xml"), {.integrator = integrator, .size = "37x35", .crop = "8,16,16,8"})
                  .render(1)
                  .picture()
                  .at(9, 3) == whole.at(17, 19));
    }
    CHECK(mentions(refusal([] { TestScene(camera({0, 0, 1}, {}), {.integrator = "mis:reuse=8"}); }), "1, 4 or 16"));
}

TEST_CASE("guided shares paths in a matte room and not among marbles under a sky, and mis is told of it only there") {
    for (const auto& [name, pays] : {std::pair("cornell.xml", true), std::pair("marbles.xml", false)}) {
        const auto picture_under = [&](const char* integrator) {
            return TestScene(project_scene(name), {.integrator = integrator, .size = "128x128", .crop = "48,64,16,16"})
                .render(2)
                .picture()
                .pixels;
        };
        CHECK((picture_under("guided") == picture_under(pays ? "guided:reuse=16" : "guided:reuse=1")));
        TestScene test(project_scene(name), {.integrator = "mis", .size = "128x128"});
        CHECK((guiding::gain_over(test.loaded().integrator(), test.scene(), [] { return false; }) > 1.5) == pays);
    }
}

}  // namespace
}  // namespace nacre::test
