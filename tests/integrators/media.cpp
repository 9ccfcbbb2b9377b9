// Scattering media, against furnaces, closed forms and published values.

#include "tests/support/media.h"

#include <nlohmann/json.hpp>

#include "app/inspect/probe.h"
#include "integrators/renderer.h"
#include "tests/support/program.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

const std::vector<std::string> scattering_integrators{"mis", "nee", "naive", "guided", "bdpt"};
const std::string from_above = camera({0, 0, 5}, {});

std::string half_space(const std::string& contents) {
    return shape("cube", R"(<translate z="-1"/><scale value="500"/>)", contents);
}

/// Its grids have more than one brick, and empty ones too.
struct Grids : Folder {
    Grids() {
        Rng rng(3);
        std::vector<float> puffs(size_t{20} * 9 * 11);
        for (size_t i = 0; i < puffs.size(); ++i) puffs[i] = i % 20 < 10 ? sqr(rng.uniform()) : 0;
        write("puffs.vol", vol_of({20, 9, 11}, puffs));
        write("tints.vol", vol_of({2, 1, 1}, {1, 0.5f, 0.1f, 0.2f, 0.9f, 1}, 3));
        std::vector<float> ramp(21);
        for (int z = 10; z < 21; ++z) ramp[z] = static_cast<float>(z - 10) / 10;
        // Its mean is 5.5 / 21.
        write("ramp.vol", vol_of({1, 1, 21}, ramp));
    }
};

TEST_CASE("a lossless medium is invisible in a furnace") {
    const std::string view = camera({0, 0, 5}, {}, 1.2) + white_sky;
    for (const double depth : {0.1, 1., 10., 100.}) {
        const std::string ball = shape("sphere", R"(<scale value="0.5"/>)",
                                       bsdf("null") + fog(fmt::format("albedo=1:sigma_t=1,0.5,0.8:scale={}", depth),
                                                          element("phase", "", "hg:g=0.3")));
        for (const std::string& integrator : scattering_integrators) {
            INFO(depth, " ", integrator);
            check_colour(colour_of(view + ball, integrator, 1024), 1, 0.012);
        }
    }
    const Grids folder;
    for (const char* density : {"puffs.vol", "tints.vol"}) {
        const std::string cloud =
            shape("cube", "", bsdf("null") + smoke("albedo=1:scale=4", grid("sigma_t", density, filling_cube)));
        for (const std::string& integrator : scattering_integrators) {
            INFO(std::string(density), " ", integrator);
            check_colour(colour_of(view + cloud, integrator, 1024, folder), 1, 0.012);
        }
    }
    const std::string lossy = shape("sphere", "", bsdf("null") + fog("albedo=0.999:sigma_t=20"));
    CHECK(colour_of(view + lossy, "mis", 256).mean() < 0.98);
}

TEST_CASE("single scattering of a point light meets its closed form") {
    constexpr double sigma_t = 0.7;
    constexpr double sigma_s = 0.8 * sigma_t;
    const auto seen = [&](const std::string& phase, const Vec3d& light, const std::string& integrator) {
        return colour_of(camera_in(fog("sigma_t=0.7:albedo=0.8", element("phase", "", phase), "medium"), from_above) +
                             fmt::format(R"(<emitter type="point"><point name="position" value="{}"/></emitter>)",
                                         to_text(light)),
                         integrator + ":max_depth=2", 1024)
            .mean();
    };
    // With the light a distance d behind the camera, the integral is the exponential integral E2(2 sigma d).
    constexpr double behind = 0.3;
    constexpr double depth = 2 * sigma_t * behind;
    const double on_axis =
        sigma_s * sphere_pdf * std::exp(depth / 2) * (std::exp(-depth) + depth * std::expint(-depth)) / behind;

    // Beside the ray it is smooth in the angle at the light.
    constexpr double gap = 0.02;
    constexpr int steps = 20000;
    const double first = std::atan(-1 / gap);
    const double step = (std::numbers::pi / 2 - first) / steps;
    double beside = 0;
    for (int i = 0; i < steps; ++i) {
        const double angle = first + (i + 0.5) * step;
        const double phase = 0.75 * sphere_pdf / std::pow(1.25 + std::sin(angle), 1.5);
        beside +=
            sigma_s * phase * std::exp(-sigma_t * (1 + gap * std::tan(angle) + gap / std::cos(angle))) * step / gap;
    }
    for (const char* integrator : {"mis", "nee", "guided"}) {
        CAPTURE(std::string(integrator));
        CHECK(seen("isotropic", {0, 0, 5 + behind}, integrator) == near(on_axis, 0.004));
        CHECK(seen("hg:g=0.5", {gap, 0, 4}, integrator) == near(beside, 0.004));
    }
    CHECK(seen("isotropic", {0, 0, 5 + behind}, "bdpt") == near(on_axis, 0.02));
    CHECK(seen("hg:g=0.45", {gap, 0, 4}, "mis") != near(beside, 0.004));
}

TEST_CASE("a half-space meets Chandrasekhar's H function, as a medium and as a layer") {
    // Under an even sky it shows 1 - H(cosine) sqrt(1 - albedo). H is from table XI of Radiative Transfer (1950).
    const Spectrum root = sqrt(1 - Spectrum(0.5f, 0.8f, 0.9f));
    const std::array views{std::pair(from_above, Spectrum(1.25126f, 1.5982f, 1.8501f)),
                           std::pair(camera({std::sqrt(3.), 0, 1}, {}), Spectrum(1.18776f, 1.4132f, 1.5560f))};
    const std::string layer =
        bsdf("layered", bsdf("layer:thickness=50:sigma_s=1,0.8,0.45:sigma_a=1,0.2,0.05") + bsdf("diffuse"));
    for (const auto& [view, h] : views) {
        for (const std::string& ground :
             {half_space(bsdf("null") + fog("sigma_t=2,1,0.5:albedo=0.5,0.8,0.9")), shape("rectangle", "", layer)}) {
            for (const std::string& integrator : scattering_integrators) {
                INFO(ground, " ", integrator);
                check_colour(colour_of(view + white_sky + ground, integrator, integrator == "mis" ? 4096 : 1024),
                             1 - h * root, integrator == "mis" ? 0.012 : 0.025);
            }
        }
    }
    CHECK(colour_of(from_above + white_sky + half_space(bsdf("null") + fog("albedo=0.89")), "mis", 4096).mean() !=
          near((1 - views[0].second * root)[2], 0.012));
}

TEST_CASE("a scattering layer matches real planes with a medium between them, from both sides") {
    const std::string top = bsdf("roughdielectric:alpha=0.3:int_ior=1.5:ext_ior=1");
    const std::string bottom = bsdf("dielectric:int_ior=1:ext_ior=1.5");
    const std::string stack =
        shape("rectangle", "", bsdf("layered", bsdf("layer:sigma_s=2,1,0.3:sigma_a=0.1,0.2,0:g=0.6", top) + bottom));
    const auto plane = [](double height, const std::string& contents) {
        return shape("rectangle", fmt::format(R"(<scale value="9"/><translate z="{}"/>)", height), contents);
    };
    const std::string filling = "sigma_s=2,1,0.3:sigma_a=0.1,0.2,0:scale=1000";
    const std::string phase = element("phase", "", "hg:g=0.6");
    const std::string planes =
        plane(0, top + fog(filling, phase)) + plane(-0.001, bottom + fog(filling, phase, "exterior"));
    for (const double side : {1, -1}) {
        const std::string view = camera({1, 0, side}, {}) + shape("sphere", R"(<translate x="-1" z="1.3"/>)", glow(1));
        const Spectrum expected = colour_of(view + planes, "mis", 16384);
        for (const char* integrator : {"naive", "nee", "mis", "bdpt"}) {
            INFO(side, " ", std::string(integrator));
            check_colour(colour_of(view + stack, integrator, 4096), expected, 0.03);
        }
    }
    CHECK(
        mentions(TestScene(from_above + white_sky + bsdf("layered", bsdf("diffuse") + bsdf("mirror"))).warnings().at(0),
                 "interface 1 of 2 is opaque"));
}

TEST_CASE("a subsurface slab shows the colour that was asked for") {
    const auto seen = [](const std::string& options, const std::string& nested, const std::string& integrator = "mis") {
        return colour_of(from_above + white_sky + half_space(bsdf("subsurface:" + options, nested)), integrator, 1024);
    };
    for (const std::string boundary : {"alpha=0:int_ior=1.000277", "alpha=0:int_ior=1.5", "alpha=0.2:g=0.5"}) {
        CAPTURE(boundary);
        const Spectrum highlight = seen(boundary + ":color=0", "");
        const Spectrum found = seen(boundary + ":color=0.85,0.4,0.06:mean_free_path=0.3,0.2,0.1", "");
        check_colour((found - highlight) / (1 - highlight), {0.85f, 0.4f, 0.06f}, 0.03);
    }
    const std::string clear = "alpha=0:int_ior=1.000277:scale=0.01";
    check_colour(seen(clear + ":color=0.7,0.5,0.3", "", "bdpt"), {0.7f, 0.5f, 0.3f}, 0.03);

    // The camera looks at the middle of the texture's first square, and then of its second.
    for (const double shift : {0.25, 0.75}) {
        const auto squares = [&](const std::string& name, const std::string& colours) {
            return element(
                "texture", name, "checkerboard:" + colours,
                fmt::format(R"(<transform name="to_uv"><scale value="0"/><translate x="{}" y="0.25"/></transform>)",
                            shift));
        };
        const std::string textures =
            squares("color", "color0=0.8,0.1,0.5:color1=0.2,0.6,0.5") + squares("mean_free_path", "color0=1:color1=3");
        check_colour(seen(clear, textures), shift < 0.5 ? Spectrum(0.8f, 0.1f, 0.5f) : Spectrum(0.2f, 0.6f, 0.5f),
                     0.03);
        CHECK(mentions(refusal([&] { seen(clear, textures, "bdpt"); }), "textured bsdf 'subsurface'"));
    }
}

TEST_CASE("a subsurface keeps the fog round it, and its texture's colour round a bubble") {
    const auto in_fog = [](const std::string& exterior) {
        const std::string air = R"(<medium type="homogeneous" id="air"><float name="albedo" value="0.3"/></medium>)";
        return colour_of(
            from_above + white_sky + air +
                shape("sphere", R"(<scale value="2"/>)", bsdf("null") + R"(<ref name="interior" id="air"/>)") +
                shape("sphere", "", bsdf("subsurface:mean_free_path=0.3") + exterior),
            "mis", 64);
    };
    check_colour(in_fog(""), in_fog(R"(<ref name="exterior" id="air"/>)"), 1e-3);

    const auto priority = [](int rank) { return fmt::format(R"(<integer name="priority" value="{}"/>)", rank); };
    const auto with_bubble = [&](const std::string& colour) {
        return colour_of(from_above + white_sky +
                             shape("cube", "", priority(1) + bsdf("subsurface:alpha=0:mean_free_path=0.1", colour)) +
                             shape("cube", R"(<scale z="0.01"/><scale value="0.9"/><translate z="0.97"/>)",
                                   priority(2) + bsdf("null")),
                         "mis", 64);
    };
    const std::string red =
        element("texture", "color", "checkerboard:color0=0.9,0.1,0.1:color1=0.1,0.1,0.9",
                R"(<transform name="to_uv"><scale value="0"/><translate value="0.25"/></transform>)");
    check_colour(with_bubble(red), with_bubble(R"(<rgb name="color" value="0.9, 0.1, 0.1"/>)"), 0.01);
}

TEST_CASE("a subsurface's mean free path and a measured material give their extinction") {
    const std::string backlit = from_above + shape("rectangle", R"(<translate z="-2"/>)", glow(1));
    const std::string clear = "subsurface:alpha=0:int_ior=1.000277:";
    check_colour(
        colour_of(backlit + shape("cube", "", bsdf(clear + "color=0:mean_free_path=1,2,4:scale=2")), "mis", 64),
        exp(Spectrum(-1, -0.5f, -0.25f)), 0.003);
    const Spectrum marble = exp(-0.2f * Spectrum(2.1921f, 2.6241f, 3.0071f));
    check_colour(colour_of(backlit + shape("cube", "", bsdf("null") + fog("material=Marble:scale=0.1")),
                           "mis:max_depth=1", 1024),
                 marble, 0.01);
    check_colour(colour_of(backlit + shape("cube", "", bsdf("subsurface:material=marble:scale=10", bsdf("null"))),
                           "mis:max_depth=1", 1024),
                 marble, 0.01);
}

TEST_CASE("a medium glows by what it absorbs, and a hot one as a black body") {
    const Grids folder;
    const auto seen = [&](const std::string& medium, const std::string& integrator) {
        return colour_of(from_above + shape("cube", "", bsdf("null") + medium), integrator, 1024, folder);
    };
    const std::string ramp = grid("sigma_t", "ramp.vol", filling_cube);
    for (const std::string& integrator : scattering_integrators) {
        CAPTURE(integrator);
        check_colour(seen(fog("sigma_t=0.1,1,9:albedo=0:emission=3"), integrator),
                     3 * (1 - exp(Spectrum(-0.2f, -2, -18))), 1e-3);
        check_colour(seen(smoke("albedo=0:emission=3:scale=2", ramp), integrator), 3 * (1 - std::exp(-4 * 5.5f / 21)),
                     0.01);
        // In equilibrium with its surroundings it is invisible, however much it scatters.
        check_colour(colour_of(from_above + white_sky +
                                   shape("cube", "",
                                         bsdf("null") + smoke("emission=1:scale=9",
                                                              ramp + grid("albedo", "tints.vol", filling_cube))),
                               integrator, 2048, folder),
                     1, 0.015);
    }
    // This is the CIE's illuminant A in linear sRGB.
    check_colour(seen(smoke("sigma_t=20:albedo=0:temperature=2856", ""), "mis"), {1.845f, 0.826f, 0.233f}, 0.02);
    CHECK(seen(smoke("sigma_t=20:albedo=0:temperature=2856:reference_temperature=3000", ""), "mis").luminance() < 0.7);
    CHECK(seen(smoke("albedo=0:emission=9:temperature=0", ""), "mis").is_black());
    const auto warnings = [](const std::string& options) {
        return TestScene(from_above + shape("cube", "", bsdf("null") + smoke(options, ""))).warnings();
    };
    CHECK(warnings("temperature=1500").empty());
    CHECK(mentions(warnings("temperature=1").at(0), "hardly glows"));
}

TEST_CASE("a grid moves with its instance and its keyframes, and keeps its place under a priority") {
    const Grids folder;
    const std::string cloud = bsdf("null") + smoke("albedo=0:scale=3", grid("sigma_t", "ramp.vol", filling_cube));
    const auto seen = [&](const std::string& shapes) {
        // A lamp behind the shapes lights a floor, so both kinds of ray are tried.
        const std::string sun = R"(<emitter type="directional"><vector name="direction" z="-1"/></emitter>)";
        return colour_of(camera({7, 0, 30}, {7, 0, 0}) + sun + shape("rectangle", R"(<translate x="7" z="-9"/>)", "") +
                             shapes,
                         "mis:max_depth=2", 2048, folder)
            .mean();
    };
    const auto behind = [](double depth) { return near(0.5 / pi * std::exp(-2 * depth), 0.02); };
    const auto instance = [](const std::string& contents) {
        return R"(<shape type="shapegroup" id="group">)" + contents + "</shape>" +
               shape("instance", R"(<scale value="0.5"/><translate x="7"/>)", R"(<ref id="group"/>)");
    };
    CHECK(seen(instance(shape("cube", "", cloud))) == behind(3 * 5.5 / 21));
    const auto priority = [](int rank) { return fmt::format(R"(<integer name="priority" value="{}"/>)", rank); };
    const std::string bubble =
        shape("cube", R"(<scale value="0.2"/><translate z="-0.5"/>)", priority(2) + bsdf("null"));
    CHECK(seen(instance(shape("cube", "", priority(1) + cloud) + bubble) +
               shape("cube", R"(<scale value="2"/><translate x="7"/>)",
                     priority(0) + bsdf("null") + fog("albedo=0:sigma_t=0.1"))) == behind(3 * 5.5 / 21 + 0.3));
    const std::string moved = R"(<keyframe type="transform"><float name="time" value="0"/>
        <transform name="to_world"><scale z="0.25"/><translate x="7"/></transform></keyframe>)";
    CHECK(seen(shape("cube", "", cloud + moved)) == behind(1.5 * 5.5 / 21));
}

/// A lamp in fog, with smoke, a textured subsurface unless it is left out, and a medium within a medium.
std::string crowded_fog(bool is_textured) {
    const std::string air =
        R"(<medium type="homogeneous" id="air"><rgb name="sigma_t" value="0.2, 0.3, 0.4"/><phase type="rayleigh"/></medium>)";
    const std::string in_air = R"(<ref name="exterior" id="air"/>)";
    return air + camera_in(R"(<ref name="medium" id="air"/>)", camera({0, -3, 1}, {}, 3)) +
           shape("rectangle", R"(<scale value="3"/><translate z="-0.6"/>)", "") +
           shape("sphere", R"(<scale value="0.1"/><translate y="-0.5" z="2"/>)", glow(300)) +
           shape("cube", R"(<scale value="0.5"/><translate x="0.7"/>)",
                 bsdf("null") + in_air +
                     smoke("scale=20", grid("sigma_t", "puffs.vol", R"(<translate x="0.2" y="-0.5" z="-0.5"/>)"))) +
           shape("sphere", R"(<scale value="0.5"/><translate x="-0.7"/>)",
                 bsdf("subsurface:mean_free_path=0.2", is_textured ? element("texture", "color", "checkerboard") : ""));
}

TEST_CASE("the integrators agree on a lamp in fog") {
    const Grids folder;
    const Spectrum expected = colour_of(crowded_fog(false), "bdpt", 4096, folder);
    for (const char* integrator : {"mis", "mis:light_samples=2", "nee", "guided"}) {
        CAPTURE(std::string(integrator));
        check_colour(colour_of(crowded_fog(false), integrator, 2048, folder), expected, 0.02);
    }
    check_colour(colour_of(crowded_fog(false), "mis:lighting=direct", 2048, folder) +
                     colour_of(crowded_fog(false), "mis:lighting=indirect", 2048, folder),
                 expected, 0.02);
}

TEST_CASE("renders in media continue and crop to the bit") {
    const Grids folder;
    for (const std::string integrator : {"mis", "guided", "bdpt"}) {
        CAPTURE(integrator);
        const std::string elements = R"(<integrator type="volpath"/>)" + crowded_fog(integrator != "bdpt");
        TestScene test(elements, {.integrator = integrator, .size = "24x24"}, folder);
        const FilmState whole = test.render(12, 1);
        CHECK(whole.invalid_samples() == 0);
        Film film(test.render(5, 3));
        Renderer(test.scene(), test.loaded().integrator()).render(film, {.samples = 12});
        CHECK((film.at_rest() == whole));
        if (integrator == "bdpt") continue;
        const FilmState crop =
            TestScene(elements, {.integrator = integrator, .size = "24x24", .crop = "9,7,10,11"}, folder).render(12);
        for (size_t i = 0; i < crop.pixels.size(); ++i)
            CHECK(crop.pixels[i].sum == whole.pixels[(7 + i / 10) * 24 + 9 + i % 10].sum);
    }
}

TEST_CASE("a path ends in a lossless medium that an open mesh lets out") {
    const Grids folder;
    for (const std::string& medium : {fog("albedo=1:sigma_t=5"), smoke("sigma_t=5,5,0", grid("albedo", "tints.vol"))}) {
        const std::string scene = from_above + white_sky + shape("rectangle", "", bsdf("null") + medium);
        // Light that passes the rectangle's edge never gets out.
        CHECK(colour_of(scene, "mis", 8, folder)[0] < 0.9);
        CHECK(mentions(TestScene(scene, {.integrator = "bdpt"}, folder).warnings().at(0), "this shape is open"));
        for (const char* integrator : {"guided", "bdpt"}) CHECK(colour_of(scene, integrator, 2, folder)[0] > 0);
    }
}

TEST_CASE("an integrator that cannot scatter refuses the medium by name, and a probe shows its vertices") {
    const std::string scene = from_above + white_sky + "\n" + shape("cube", "", bsdf("null") + fog("sigma_t=50"));
    for (const std::string integrator : {"whitted", "sppm", "cost:of=whitted"}) {
        CHECK(mentions(
            refusal([&] { TestScene(scene, {.integrator = integrator}); }),
            integrator.substr(0, integrator.find(':')) + " cannot render medium 'homogeneous', which scatters"));
    }
    CHECK(brightness(scene + shape("rectangle", "", ""), "depth", 1) == near(5, 1e-4));
    const Folder folder;
    std::filesystem::copy_file(NACRE_PLUGINS "/libpath_tracer.so", folder / "scalar.so");
    TestScene test(scene, {}, folder);
    CHECK(mentions(run(folder, "render scene.xml --plugin scalar.so --integrator scalar_mis").messages,
                   "scalar_mis cannot render"));

    const nlohmann::json second = nlohmann::json::parse(probe_json(test.loaded(), {3, 3}))["paths"][0]["vertices"][1];
    CHECK(second["object"] == "(in a medium)");
    CHECK(mentions(second["material"], "homogeneous (scene.xml:"));
    CHECK(second["pdf"].get<double>() == near(sphere_pdf, 1e-5));
    CHECK(second["position"][2].get<double>() == near(1 - second["distance"].get<double>(), 1e-3));
}

}  // namespace
}  // namespace nacre::test
