// Spectral renders against closed forms, and against RGB renders of one wavelength.

#include "tests/support/scene_files.h"
#include "tests/support/spectra.h"

namespace nacre::test {
namespace {

const std::vector<std::string> physical{"mis", "nee", "naive", "guided", "bdpt", "sppm"};
const std::string from_above = spectral_setting + camera({0, 0, 5}, {}, 0.1);

std::string priority(int rank) { return fmt::format(R"(<integer name="priority" value="{}"/>)", rank); }

TEST_CASE("a coloured surface under a white sky renders to its colour within 0.5%") {
    for (const Spectrum rgb :
         {Spectrum(1, 0, 0), Spectrum(0.1f, 0.9f, 0.2f), Spectrum(0.02f, 0.01f, 0.08f), Spectrum(1, 1, 0.9f)}) {
        const std::string plain = "diffuse:reflectance=" + to_text(rgb);
        const std::string squares =
            bsdf("diffuse",
                 element("texture", "reflectance", "checkerboard:color0=" + to_text(rgb) + ":color1=" + to_text(rgb)));
        for (const std::string& material :
             {bsdf(plain), squares, bsdf("orennayar:roughness=0:reflectance=" + to_text(rgb))})
            check_light(colour_of(from_above + white_sky + shape("rectangle", "", material),
                                  "naive:roulette=off:max_depth=3", 512),
                        rgb, 0.005);
    }
}

TEST_CASE("a white furnace holds through a dispersive solid") {
    const std::string flint = bsdf("dielectric:int_ior=1.7:abbe=8");
    const std::string nested =
        shape("sphere", "", priority(1) + flint) +
        shape("cube", R"(<scale value="0.5"/><translate x="0.6"/>)", priority(2) + bsdf("dielectric:glass=diamond"));
    for (const std::string& solid :
         {shape("cube", R"(<scale value="0.7"/><rotate value="0.6, 0.8, 0" angle="40"/>)", flint), nested,
          shape("sphere", "", bsdf("layered", flint + bsdf("diffuse:reflectance=1"))),
          shape("sphere", "", flint + fog("sigma_t=1,2,4:albedo=1"))}) {
        for (const char* integrator : {"mis", "naive", "guided", "bdpt"}) {
            INFO(solid, " ", std::string(integrator));
            check_light(colour_of(spectral_setting + camera({0, 0, 5}, {}, 1.6) + white_sky + solid, integrator, 2048),
                        1, 0.012);
        }
    }
}

TEST_CASE("a prism turns three wavelengths by the angles of its closed form") {
    // The ray meets the prism's face at 50 degrees, and goes on to a small lamp of that one wavelength.
    const auto seen_at = [](double nanometres, double deviation) {
        const Vec3d along{std::cos(radians(20)), 0, -std::sin(radians(20))};
        const Vec3d entry{-0.25, 0.5, -0.144338};
        const Vec3d lamp =
            entry + Vec3d{std::cos(deviation - radians(20)), 0, std::sin(deviation - radians(20))} * 2000.0;
        const std::string view = camera(entry - along, entry, 1e-3);
        const std::string prism = fmt::format(
            R"(<shape type="obj"><string name="filename" value="{}"/><boolean name="face_normals" value="true"/>{}</shape>)",
            project_file("scenes/data/prism.obj").string(), bsdf("dielectric:int_ior=1.6:abbe=30:ext_ior=1"));
        return colour_of(spectral_setting + view + prism +
                             shape("sphere", fmt::format(R"(<translate value="{}"/>)", to_text(lamp)),
                                   R"(<emitter type="area">)" + curve("radiance", line_at(nanometres)) + "</emitter>"),
                         "mis:max_depth=3", 64)
                   .luminance() /
               colour_of_line(nanometres).luminance();
    };
    // The Abbe number puts the outer two 0.02 apart, and Cauchy's law divides that as 0.699 to 0.301.
    for (const auto& [nanometres, index] : {std::pair(486.13, 1.61398), {587.56, 1.6}, {656.27, 1.59398}}) {
        const double inside = radians(60) - std::asin(std::sin(radians(50)) / index);
        const double deviation = radians(50) + std::asin(index * std::sin(inside)) - radians(60);
        CAPTURE(nanometres);
        CHECK(seen_at(nanometres, deviation) > 0.75);
        for (const double miss : {-0.06, 0.06}) CHECK(seen_at(nanometres, deviation + radians(miss)) == 0);
    }
}

TEST_CASE("under one wavelength, dispersive glass looks as plain glass of that wavelength's index does") {
    // At 486.13 nm an Abbe number of 5 takes an index of 1.5 to 1.5699, and one of 1.3 to 1.34194.
    const auto scene = [](const std::string& glass, const std::string& water, const std::string& radiance) {
        const std::string lamp =
            shape("rectangle", R"(<scale value="0.6"/><rotate x="1" angle="180"/><translate x="1" z="2.5"/>)",
                  R"(<emitter type="area">)" + radiance + "</emitter>");
        return camera({0, -3, 2}, {0, 0, -0.5}, 2) + lamp +
               shape("rectangle", R"(<scale value="3"/><translate z="-1"/>)", bsdf("diffuse")) +
               shape("sphere", R"(<scale value="0.8"/>)", priority(1) + bsdf("roughdielectric:alpha=0.3:" + water)) +
               shape("sphere", R"(<scale value="0.5"/><translate x="0.5"/>)",
                     priority(2) + bsdf("dielectric:" + glass));
    };
    const float plain =
        colour_of(scene("int_ior=1.5699", "int_ior=1.34194", curve("radiance", "1")), "mis", 4096)[1] / 0.94829f;
    const std::string dispersive =
        spectral_setting + scene("int_ior=1.5:abbe=5", "int_ior=1.3:abbe=5", curve("radiance", line_at(486.13)));
    for (const std::string& integrator : physical) {
        CAPTURE(integrator);
        const bool is_slow = integrator == "sppm";
        check_light(colour_of(dispersive, integrator + (is_slow ? ":photon_count=2000:initial_radius=0.1" : ""),
                              is_slow ? 512 : 4096),
                    colour_of_line(486.13) * plain, integrator == "naive" || is_slow ? 0.04 : 0.02);
    }
}

TEST_CASE("a nested solid is given the index of the one around it, at the path's wavelength") {
    // The two have one index at 486.13 nm alone, so only there does the inner one reflect nothing.
    const auto reflected = [](double nanometres) {
        const std::string lamp = R"(<emitter type="area">)" + curve("radiance", line_at(nanometres)) + "</emitter>";
        return colour_of(spectral_setting + camera({0, 0, 2}, {}) +
                             shape("cube", R"(<scale value="4"/>)",
                                   priority(1) + bsdf("dielectric:int_ior=1.5:abbe=1:specular_reflectance=0")) +
                             shape("cube", "", priority(2) + bsdf("dielectric:int_ior=1.84949")) +
                             shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="3"/>)", lamp),
                         "mis:max_depth=2", 2048)
                   .luminance() /
               colour_of_line(nanometres).luminance();
    };
    CHECK(reflected(486.13) < 1e-5);
    CHECK(reflected(587.56) == near(sqr(0.34949 / 3.34949), 0.1));
}

TEST_CASE("light bounces between walls at each wavelength, and not in each primary") {
    const auto albedo = [](double nanometres) { return 0.1 + 0.7 * (nanometres - 360) / 470; };
    const std::string box = shape("cube", "",
                                  R"(<boolean name="flip_normals" value="true"/>)" + glow(1) +
                                      bsdf("diffuse", curve("reflectance", "360:0.1, 830:0.8")));
    const std::string scene = spectral_setting + camera({0.1, 0.2, 0.3}, {}, 0.5) + box;
    for (const std::string& integrator : physical) {
        CAPTURE(integrator);
        check_light(
            colour_of(scene, integrator + (integrator == "sppm" ? ":photon_count=1000:initial_radius=0.1" : ""), 512),
            rgb_of([&](double nanometres) { return cie::daylight(nanometres) / (1 - albedo(nanometres)); }), 0.015);
    }
    check_light(colour_of(scene, "whitted", 512),
                rgb_of([&](double nanometres) { return cie::daylight(nanometres) * (1 + albedo(nanometres)); }), 0.01);
    // A view shows what it shows in RGB.
    CHECK(colour_of(scene, "albedo", 4) == colour_of(replaced(scene, spectral_setting, ""), "albedo", 4));
}

TEST_CASE("every kind of lamp keeps its spectrum") {
    // The floor is white only near the line, which no colour of the lamp's could tell.
    const std::string floor = spectral_setting + camera({0.5, 0, 0.2}, {}) +
                              shape("rectangle", R"(<scale value="100"/>)",
                                    bsdf("diffuse", curve("reflectance", "580:0, 585:1, 595:1, 600:0")));
    const std::string down = R"(<transform name="to_world"><lookat origin="0, 0, 1" target="0, 0, 0"/></transform>)";
    const auto emitter = [&](const std::string& type, const std::string& name, const std::string& more) {
        return fmt::format(R"(<emitter type="{}">{}{}</emitter>)", type, curve(name, line_at(589)), more);
    };
    const std::string ceiling = R"(<scale value="100"/><rotate x="1" angle="180"/><translate z="1"/>)";
    const std::string squares = R"(<emitter type="area"><texture name="radiance" type="checkerboard">)" +
                                curve("color0", line_at(589)) + curve("color1", line_at(589)) + "</texture></emitter>";
    for (const auto& [lamp, irradiance] : std::vector<std::pair<std::string, float>>{
             {emitter("point", "intensity", down), 1},
             {emitter("spot", "intensity", down), 1},
             {emitter("directional", "irradiance", down), 1},
             {emitter("constant", "radiance", ""), pi},
             {shape("sphere", R"(<scale value="0.1"/><translate z="1"/>)", emitter("area", "radiance", "")),
              0.01f * pi},
             {shape("rectangle", ceiling, squares), pi},
             {shape("rectangle", ceiling,
                    bsdf("layer", bsdf("diffuse:reflectance=0") + emitter("area", "radiance", ""))),
              pi}}) {
        for (const char* integrator : {"mis", "bdpt"}) {
            INFO(lamp, " ", std::string(integrator));
            check_light(colour_of(floor + lamp, integrator, 256), colour_of_line(589) * irradiance * inv_pi, 0.01);
        }
    }
}

TEST_CASE("media absorb, scatter and glow at each wavelength") {
    const auto sigma = [](double nanometres) { return (nanometres - 360) / 470; };
    const std::string ramp = "360:0, 830:1";
    const Spectrum dimmed =
        rgb_of([&](double nanometres) { return cie::daylight(nanometres) * std::exp(-2 * sigma(nanometres)); });
    const Spectrum glowing = rgb_of([&](double nanometres) { return 1 - std::exp(-2 * sigma(nanometres)); });
    const auto cube = [](const std::string& medium) { return shape("cube", "", bsdf("null") + medium); };
    const std::string backlight = shape("rectangle", R"(<scale value="0.06"/><translate z="-2"/>)", glow(1));
    const std::string hot = element("volume", "temperature", "constvolume:value=3000");
    for (const char* integrator : {"mis", "bdpt"}) {
        CAPTURE(integrator);
        for (const std::string& medium :
             {fog("albedo=0", curve("sigma_t", ramp)), fog("sigma_s=0", curve("sigma_a", ramp)),
              fog("albedo=0", element("volume", "sigma_t", "constvolume", curve("value", ramp)))})
            check_light(colour_of(from_above + white_sky + cube(medium), integrator, 256), dimmed, 0.005);
        // So little is scattered back into the beam that scattering dims it as absorption does.
        check_light(colour_of(from_above + backlight + cube(fog("albedo=1", curve("sigma_t", ramp))), integrator, 2048),
                    dimmed, 0.02);
        check_light(colour_of(from_above + cube(fog("albedo=0", curve("sigma_t", ramp) + curve("emission", "1"))),
                              integrator, 256),
                    glowing, 0.005);
        const auto planck = [](double nanometres) {
            return 1 / (pow5(nanometres / 500) * std::expm1(1.438777e7 / (3000 * nanometres)));
        };
        check_light(colour_of(from_above + cube(smoke("albedo=0", curve("sigma_t", ramp) + hot)), integrator, 2048),
                    rgb_of([&](double nanometres) {
                        return planck(nanometres) * (1 - std::exp(-2 * sigma(nanometres)));
                    }) / rgb_of(planck).luminance(),
                    0.015);
    }
}

TEST_CASE("an RGB absorption keeps its clear channel clear at any depth") {
    for (const Spectrum sigma_a : {Spectrum(50, 0.1f, 50), Spectrum(0, 5, 5), Spectrum(0.2f, 0.05f, 0.02f)}) {
        const std::string text = to_text(sigma_a);
        const std::string stack = bsdf("layered", bsdf("layer:thickness=2:sigma_a=" + text) + bsdf("null"));
        for (const std::string& filter :
             {shape("cube", "", bsdf("null") + fog("sigma_a=" + text)), shape("rectangle", "", stack)})
            check_light(max(colour_of(from_above + white_sky + filter, "mis", 1024), 0), exp(-2 * sigma_a), 0.15);
    }
    const TestScene pure(from_above + white_sky + shape("cube", "", bsdf("null") + fog("sigma_t=0,5,5")));
    CHECK(mentions(pure.warnings().back(), "'sigma_a' keeps"));
}

TEST_CASE("a narrow line keeps its light inside a texture, or the scene is told that it does not") {
    const std::string line = line_at(532);
    const Spectrum expected = colour_of_line(532) * static_cast<float>(cie::daylight(532));
    const std::string tinted = from_above + sky_of(element("spectrum", "radiance", "d65", curve("color", line)));
    check_light(colour_of(tinted, "mis", 1024), expected, 0.01);
    check_light(colour_of(replaced(tinted, spectral_setting, ""), "mis", 1), max(expected, 0), 0.01);
    check_light(colour_of(from_above + element("emitter", "", "classicsky", curve("radiance", line)), "mis", 256),
                colour_of_line(532), 0.01);

    const std::string squares = element("texture", "int_ior", "checkerboard", curve("color0", "360:1.6, 830:1.5"));
    for (const std::string& elements : {element("emitter", "", "spot", curve("texture", line)),
                                        white_sky + shape("sphere", "", bsdf("dielectric", squares))})
        CHECK(mentions(TestScene(from_above + elements).warnings().at(0), "colour"));
}

TEST_CASE("a thick subsurface material has its colour, from a constant or a texture") {
    const std::string squares = element("texture", "color", "checkerboard:color0=0.7,0.4,0.2:color1=0.7,0.4,0.2");
    for (const std::string& material : {bsdf("subsurface:int_ior=1:alpha=0:mean_free_path=0.01:color=0.7,0.4,0.2"),
                                        bsdf("subsurface:int_ior=1:alpha=0:mean_free_path=0.01", squares)}) {
        const std::string scene = camera({0, 0, 5}, {}, 1.9) + white_sky + shape("sphere", "", material);
        check_light(colour_of(spectral_setting + scene, "mis", 1024), colour_of(scene, "mis", 1024), 0.025);
    }
}

TEST_CASE("a scene with dispersion that is rendered in RGB says so") {
    for (const std::string& glass : {bsdf("dielectric:abbe=30"), bsdf("roughdielectric:glass=BK7"),
                                     bsdf("dielectric", curve("int_ior", "400:1.6, 700:1.5"))}) {
        const std::string scene = from_above + white_sky + shape("sphere", "", glass);
        CHECK(TestScene(scene).warnings().empty());
        CHECK(mentions(TestScene(scene, {.spectral = false}).warnings().at(0), "dispersion"));
    }
}

}  // namespace
}  // namespace nacre::test
