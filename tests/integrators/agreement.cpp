#include <fmt/format.h>

#include "app/compare/bias.h"
#include "app/compare/metrics.h"
#include "core/film/noise.h"
#include "integrators/renderer.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

Ensemble ensemble_of(const std::string& elements, const std::string& integrator, uint32_t samples,
                     SceneOptions options = {}) {
    options.integrator = integrator;
    TestScene test(elements, options);
    std::vector<Picture> runs;
    for (uint32_t replica = 0; replica < 4; ++replica) {
        Film film{FilmState(test.scene().camera().film().layout())};
        Renderer(test.scene(), test.loaded().integrator(), {.replica = replica + (integrator == "mis" ? 10 : 0)})
            .render(film, {.samples = samples});
        CHECK(film.at_rest().invalid_samples() == 0);
        runs.push_back(film.at_rest().picture());
    }
    return Ensemble(runs);
}

const std::string view = R"(<lookat origin="0, -2, 2" target="0, 0, 0" up="0, 0, 1"/>)";

std::string sensor(const std::string& type = "perspective", const std::string& more = "",
                   const std::string& filter = "box") {
    return fmt::format(
        R"(<sensor type="{}"><transform name="to_world">{}</transform>{}
        <film type="hdrfilm"><integer name="width" value="32"/><integer name="height" value="32"/><rfilter type="{}"/></film></sensor>)",
        type, view, more, filter);
}

std::string moving(const std::string& start, const std::string& further) {
    return fmt::format(
        R"(<animation name="to_world"><transform time="0">{0}</transform><transform time="1">{0}{1}</transform></animation>)",
        start, further);
}

const std::string corner =
    shape("rectangle", R"(<scale value="2"/>)", bsdf("diffuse:reflectance=0.7")) +
    shape("rectangle", R"(<rotate x="1" angle="90"/><translate y="0.8"/>)", bsdf("roughplastic:alpha=0.3"));
const std::string lamp = shape("sphere", R"(<scale value="0.3"/><translate x="1" y="-0.5" z="1.5"/>)", glow(20));

std::string ball(const std::string& contents, double radius = 0.35) {
    return shape("sphere", fmt::format(R"(<scale value="{}"/><translate z="0.4"/>)", radius), contents);
}

/// They hang out of view, and are enough for three levels of the light tree.
std::string string_of_lamps() {
    std::string lamps;
    for (int i = 0; i < 30; ++i)
        lamps +=
            shape("cube",
                  fmt::format(R"(<scale value="0.04"/><translate x="{}" y="{}" z="2.2"/>)", 0.2 * i - 3, 0.3 * (i % 4)),
                  glow(20 + i));
    return lamps;
}

std::vector<std::pair<std::string, std::string>> scenes() {
    const std::string shutter = R"(<float name="shutter_close" value="1"/>)";
    const auto glass = [](int priority, double index) {
        return bsdf(fmt::format("dielectric:int_ior={}", index)) + fmt::format(R"(<integer name="priority" value="{}"/>
            <medium type="homogeneous" name="interior"><rgb name="sigma_t" value="0.5, 1, 2"/><float name="albedo" value="0"/></medium>)",
                                                                               priority);
    };
    return {
        {"a sky and a spot",
         sensor("perspective", "", "mitchell") + corner + ball(bsdf("diffuse")) + white_sky +
             R"(<emitter type="spot"><float name="intensity" value="20"/><transform name="to_world"><lookat origin="1, -1, 2" target="0, 0, 0"/></transform></emitter>)"},
        {"a sun and a point", sensor("orthographic") + corner +
                                  R"(<emitter type="directional"><vector name="direction" value="1, 1, -2"/></emitter>
                                 <emitter type="point"><point name="position" value="0.5, 0, 1"/></emitter>)"},
        {"a lens and a stack",
         sensor("thinlens", R"(<float name="aperture_radius" value="0.2"/><float name="focus_distance" value="2"/>)",
                "gaussian") +
             corner + lamp + ball(bsdf("layered", bsdf("roughdielectric:alpha=0.3") + bsdf("diffuse")))},
        {"a mask", R"(<integrator type="volpath"/>)" + sensor() + corner + lamp +
                       ball(bsdf("mask:opacity=0.4", bsdf("twosided", bsdf("diffuse"))), 0.6)},
        {"a lamp in nested glass",
         sensor() + corner + ball(glass(1, 1.33), 0.6) + ball(glass(2, 1.5)) + ball(glow(10), 0.25)},
        {"many lamps and a map",
         sensor() + corner + string_of_lamps() +
             ball(bsdf("plastic", R"(<texture type="checkerboard" name="diffuse_reflectance"/>)")) +
             R"(<emitter type="envmap"><string name="filename" value=")" + project_file("docs/pearl.jpg").string() +
             R"("/></emitter>)"},
        {"motion", replaced(sensor("perspective", shutter), R"(<transform name="to_world">)" + view + "</transform>",
                            moving(view, R"(<translate x="0.3"/>)")) +
                       corner + R"(<shape type="sphere">)" +
                       moving(R"(<scale value="0.35"/><translate z="0.4"/>)", R"(<translate x="-0.6"/>)") +
                       R"(</shape><shape type="rectangle">)" + glow(20) +
                       moving(R"(<scale value="0.3"/><rotate x="1" angle="180"/><translate z="1.6"/>)",
                              R"(<rotate x="1" angle="30"/>)") +
                       "</shape>"}};
}

/// A verdict is a false alarm up to once in a hundred, so one that finds a bias is tried again on four times the
/// samples.
void check_agreement(const std::string& elements, const std::string& integrator, uint32_t samples,
                     const Ensemble& truth, const SceneOptions& options = {}) {
    Verdict verdict = judge(ensemble_of(elements, integrator, samples, options), truth);
    if (verdict.biased != false) {
        SceneOptions reseeded = options;
        reseeded.seed = "1";
        verdict = judge(ensemble_of(elements, integrator, 4 * samples, reseeded),
                        ensemble_of(elements, "mis", 1024, reseeded));
    }
    INFO(integrator, ": ", verdict.text());
    CHECK(verdict.biased == false);
}

/// Gives the mean of one of the sixteen squares of 8 x 8 pixels.
double mean_of_square(const Picture& picture, int square) {
    double sum = 0;
    for (int i = 0; i < 64; ++i) sum += picture.at(square % 4 * 8 + i % 8, square / 4 * 8 + i / 8).mean();
    return sum / 64;
}

TEST_CASE("bdpt, guided, path reuse, sppm and vcm converge to the path tracer's picture") {
    for (const auto& [name, elements] : scenes()) {
        INFO(std::string(name));
        const Ensemble truth = ensemble_of(elements, "mis", 256);
        for (const char* integrator : {"bdpt", "guided:reuse=1", "guided:reuse=16:caustics=lamps", "mis:reuse=4"})
            check_agreement(elements, integrator, 80, truth);
        for (const char* integrator : {"sppm:photon_count=4000", "vcm:photon_count=2000"}) {
            CAPTURE(integrator);
            const Picture photons = ensemble_of(elements, integrator, 24).mean;
            const double mean = mean_value(truth.mean);
            CHECK(mean_value(photons) == near(mean, 0.02));
            for (int square = 0; square < 16; ++square) {
                const double expected = mean_of_square(truth.mean, square);
                CHECK(std::abs(mean_of_square(photons, square) - expected) < 0.08 * std::max(expected, mean));
            }
        }
    }
}

TEST_CASE("light tracing alone gives the path tracer's picture, in a crop too") {
    for (const auto& [name, elements] : scenes()) {
        // It shows nothing in a mirror or through glass, and a sky is too wide for light paths to show a small bias.
        const TestScene test(elements);
        if (mentions(elements, R"("dielectric")") || test.scene().has_environment()) continue;
        INFO(std::string(name));
        check_agreement(elements, "ptracer", 256, ensemble_of(elements, "mis", 128));
    }
    // Most light paths miss a crop.
    const std::string masked = scenes()[3].second;
    const SceneOptions crop{.crop = "4,8,24,20"};
    check_agreement(masked, "ptracer", 1536, ensemble_of(masked, "mis", 128, crop), crop);
}

TEST_CASE("the caustic of a spot light in a mirror has its closed form") {
    // The lamp shines upwards, so the floor sees only its image in the ceiling, at a height of 1.5.
    const std::string elements =
        camera({0.01, 0, 0.2}, {}, 0.2) + shape("rectangle", "", bsdf("diffuse:reflectance=0.5")) +
        shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="1"/>)", bsdf("mirror")) +
        R"(<emitter type="spot"><transform name="to_world"><translate z="0.5"/></transform></emitter>)";
    CHECK(brightness(elements, "mis:max_depth=3", 64) == 0);
    for (const char* integrator :
         {"bdpt:max_depth=3", "sppm:max_depth=3:photon_count=4000", "vcm:max_depth=3:photon_count=4000"})
        CHECK(brightness(elements, integrator,
                         integrator[0] == 'b'   ? 8192
                         : integrator[0] == 'v' ? 1024
                                                : 256) == near(0.5 / pi / sqr(1.5), 0.03));
}

TEST_CASE("vcm finds the caustic of a spot light that is seen in a mirror, which bdpt cannot") {
    // The floor is as in the test above, and the camera sees it in the ceiling.
    const std::string elements =
        camera({0.3, 0, 0.4}, {0.1875, 0, 1}, 0.1) + shape("rectangle", "", bsdf("diffuse:reflectance=0.5")) +
        shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="1"/>)", bsdf("mirror")) +
        R"(<emitter type="spot"><transform name="to_world"><translate z="0.5"/></transform></emitter>)";
    CHECK(brightness(elements, "bdpt:max_depth=4", 64) == 0);
    CHECK(brightness(elements, "vcm:max_depth=4:photon_count=4000", 256) == near(0.5 / pi / sqr(1.5), 0.03));
}

TEST_CASE("bdpt, sppm, vcm, guided and path reuse resume to the bit, and their shards merge") {
    for (const std::string integrator :
         {"bdpt", "sppm:photon_count=2000", "vcm:photon_count=500", "mis:reuse=16", "guided:reuse=16"}) {
        TestScene test(scenes().back().second, {.integrator = integrator});
        const auto advance = [&](FilmState state, uint32_t samples, Shard shard = {}) {
            Film film(std::move(state));
            Renderer(test.scene(), test.loaded().integrator(), {shard}).render(film, {.samples = samples});
            return film.at_rest();
        };
        const FilmState empty(test.scene().camera().film().layout());
        const FilmState whole = advance(empty, 40);
        CHECK((advance(advance(advance(empty, 3), 19), 40) == whole));
        FilmState merged = advance(empty, 40, {0, 2});
        merged.merge(advance(empty, 40, {1, 2}));
        // Shards that learn apart take other samples.
        if (!integrator.starts_with("guided")) CHECK(errors_of(merged.picture(), whole.picture()).absolute < 1e-6);
        CHECK(mean_value(merged.picture()) == near(mean_value(whole.picture()), 0.02));
    }
}

TEST_CASE("the noise that bdpt reports counts its splats") {
    const std::string elements = sensor() + corner + lamp;
    const FilmState film = TestScene(elements, {.integrator = "ptracer"}).render(256);
    const double error = std::sqrt(errors_of(film.picture(), TestScene(elements).render(1024).picture()).relative_mse);
    CHECK(*noise_of(film.layout, film.tiles) == near(error, 0.3));
}

TEST_CASE("what is not physical is refused by name") {
    for (const std::string integrator : {"bdpt", "sppm", "vcm"}) {
        const std::string message =
            refusal([&] { TestScene(sensor() + lamp + ball(bsdf("classicshading")), {.integrator = integrator}); });
        CHECK(mentions(message, "classicshading"));
        CHECK(mentions(message, integrator));
    }
}

}  // namespace
}  // namespace nacre::test
