// The caustics that `guided` traces from the lamps.

#include "app/compare/metrics.h"
#include "core/film/noise.h"
#include "integrators/renderer.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

const std::string view = R"(<sensor type="perspective"><float name="fov" value="60"/>
    <transform name="to_world"><lookat origin="0, -1, 1.6" target="0, 0, 0" up="0, 0, 1"/></transform>
    <film type="hdrfilm"><integer name="width" value="24"/><integer name="height" value="24"/></film></sensor>)";

std::string lamp(double radius) {
    return shape("sphere", fmt::format(R"(<scale value="{}"/><translate x="0.9" z="1.2"/>)", radius),
                 glow(1 / sqr(radius)));
}

/// A ball and a wall of one material stand on a floor, and throw the lamp's light onto it.
std::string stage(const std::string& material, const std::string& floor = bsdf("diffuse")) {
    return view + shape("rectangle", R"(<scale value="2"/>)", floor) +
           shape("sphere", R"(<scale value="0.3"/><translate x="0.2" z="0.5"/>)", material) +
           shape("rectangle", R"(<rotate y="1" angle="90"/><translate x="-0.7" z="1"/>)", material);
}

FilmState advance(TestScene& test, FilmState state, uint32_t samples, const RenderIdentity& identity = {}) {
    Film film(std::move(state));
    Renderer(test.scene(), test.loaded().integrator(), identity).render(film, {.samples = samples});
    return film.at_rest();
}

TEST_CASE("a small lamp's caustic in a mirror has its closed form, which guided finds by itself") {
    // The lamp shines upwards, so the floor sees only its image in the ceiling, at a height of 1.5.
    constexpr double radius = 0.002;
    const std::string elements =
        R"(<sensor type="perspective"><float name="fov" value="60"/>
           <transform name="to_world"><lookat origin="0, 0, 0.1" target="0, 0, 0" up="0, 1, 0"/></transform></sensor>)" +
        shape("rectangle", "", bsdf("diffuse:reflectance=0.5")) +
        shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="1"/>)", bsdf("mirror")) +
        shape("disk", fmt::format(R"(<scale value="{}"/><translate x="0.01" z="0.5"/>)", radius),
              glow(1 / sqr(radius)));
    const FilmState film = TestScene(elements, {.integrator = "guided:max_depth=3", .size = "128x128"}).render(256);
    CHECK(!film.splats.empty());
    CHECK(mean_of(film.picture()) == near(0.5 / sqr(1.5), 0.03));
}

TEST_CASE("paths from the lamps bring just the light that those from the camera leave out") {
    struct Case {
        std::string elements;
        std::string options;
        bool is_spectral = false;
    };
    const std::string metal = bsdf("roughconductor:alpha=0.2");
    const std::string veil = shape("rectangle", R"(<scale value="2"/><translate z="0.9"/>)",
                                   bsdf("mask:opacity=0.2", bsdf("twosided", bsdf("diffuse"))));
    const std::vector<Case> cases{
        {stage(bsdf("dielectric")), ""},
        {stage(bsdf("dielectric:glass=SF11")), "", true},
        {stage(bsdf("roughdielectric:alpha=0.3")), ":reuse=16"},
        {stage(metal), ":max_depth=3"},
        {stage(metal, bsdf("plastic")), ":lighting=indirect"},
        {stage(bsdf("plastic:int_ior=3"), bsdf("roughplastic")), ":reuse=16"},
        {stage(bsdf("thindielectric:int_ior=3")), ":transparent_shadows=true"},
        {stage(metal) + veil, ":transparent_shadows=true:reuse=16"},
        {stage(metal) + veil, ":transparent_shadows=false"},
        {stage(bsdf("mirror")) + white_sky + R"(<emitter type="point"><point name="position" z="1"/></emitter>)", ""}};
    for (size_t i = 0; i < cases.size(); ++i) {
        CAPTURE(i);
        const auto render_from = [&](const std::string& end) {
            return TestScene(cases[i].elements + lamp(0.25), {.integrator = "guided:caustics=" + end + cases[i].options,
                                                              .spectral = cases[i].is_spectral})
                .render(2048);
        };
        FilmState film = render_from("lamps");
        const double truth = mean_of(render_from("camera").picture());
        const double mean = mean_of(film.picture());
        film.splats.clear();
        const double caustics = 1 - mean_of(film.picture()) / mean;
        CHECK(caustics > 0.015);
        CHECK(mean == near(truth, 0.004 + 0.02 * caustics));
    }
}

TEST_CASE("under a small lamp, light paths cut the error, and the reported noise counts theirs") {
    const auto errors_from = [](const std::string& end) {
        TestScene test(stage(bsdf("dielectric")) + lamp(0.03),
                       {.integrator = "guided:max_depth=4:caustics=" + end, .size = "64x64"});
        const FilmState empty(test.scene().camera().film().layout());
        const FilmState film = advance(test, empty, 64);
        return std::pair(errors_of(film.picture(), advance(test, empty, 512, {.replica = 1}).picture()).relative_mse,
                         *noise_of(film.layout, film.tiles));
    };
    const auto [error, noise] = errors_from("auto");
    CHECK(3 * error < errors_from("camera").first);
    CHECK(noise == near(std::sqrt(error), 0.33));
}

TEST_CASE("a render with light paths resumes to the bit and merges, and one that began without them stays so") {
    const std::string elements = stage(bsdf("dielectric")) + lamp(0.03);
    TestScene test(elements, {.integrator = "guided", .layers = "lights"});
    const FilmState empty = empty_film(test.scene(), test.loaded().integrator());
    const FilmState whole = advance(test, empty, 400);
    REQUIRE(!whole.splats.empty());
    CHECK((advance(test, advance(test, advance(test, empty, 3), 19), 400) == whole));
    CHECK(errors_of(whole.light_picture(0), whole.picture()).absolute < 1e-5);
    FilmState merged = advance(test, empty, 400, {{0, 2}});
    merged.merge(advance(test, empty, 400, {{1, 2}}));
    CHECK(mean_of(merged.picture()) == near(mean_of(whole.picture()), 0.02));

    TestScene without(elements, {.integrator = "guided:caustics=camera", .layers = "lights"});
    CHECK((advance(test, advance(without, empty, 3), 8) == advance(without, empty, 8)));
}

TEST_CASE("guided traces no light paths where they would not pay, or would not agree") {
    const auto splats = [](const std::string& elements, SceneOptions options = {}) {
        options.integrator = "guided";
        return !TestScene(elements, options).render(1).splats.empty();
    };
    const std::string elements = stage(bsdf("dielectric")) + lamp(0.03);
    CHECK(splats(elements));
    CHECK(!splats(stage(bsdf("roughconductor:alpha=0.5")) + lamp(0.3)));
    CHECK(!splats(elements, {.crop = "0,0,8,8"}));

    TestScene hidden(elements, {.integrator = "guided:caustics=lamps:hide_emitters=true"});
    CHECK(hidden.render(1).splats.empty());
    CHECK(mentions(hidden.loaded().integrator().warning(hidden.scene()), "a shape that some rays do not see"));
}

}  // namespace
}  // namespace nacre::test
