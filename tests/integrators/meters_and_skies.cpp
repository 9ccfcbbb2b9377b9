// The meters, and what they measure of skies, projectors, curves and lamps in instances.
#include "lights/sky/solar_position.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

const std::string one_pixel =
    R"(<film type="hdrfilm"><integer name="width" value="1"/><integer name="height" value="1"/></film>)";

std::string looking(const std::string& direction, const std::string& origin = "0, 0, 0") {
    return fmt::format(
        R"(<sensor type="radiancemeter"><point name="origin" value="{}"/><vector name="direction" value="{}"/>{}</sensor>)",
        origin, direction, one_pixel);
}

std::string number(const std::string& name, double value) {
    return fmt::format(R"(<float name="{}" value="{}"/>)", name, value);
}

Spectrum measure(const std::string& elements, uint32_t samples, SceneOptions options = {},
                 const std::string& version = "3.0.0") {
    return render_text(fmt::format(R"(<scene version="{}">{}</scene>)", version, elements), std::move(options), samples)
        .pixels[0];
}

TEST_CASE("the sun stands where NREL's algorithm has it") {
    // This is the worked example of Reda and Andreas 2004, without its refraction of 0.016 degrees.
    const Vec3d sun = Observer{39.742476f, -105.1786f, -7, 2003, 10, 17, 12, 30, 30}.sun_direction();
    CHECK(std::acos(sun.z) / radians(1) == near(50.128, 3e-4));
    CHECK(180 + std::atan2(sun.y, sun.x) / radians(1) == near(194.340, 1e-4));
}

TEST_CASE("the sun and the sky have Mitsuba's radiance, in both of its conventions") {
    const std::string at_46_degrees = R"(<vector name="sun_direction" value="0.694658, 0, 0.71934"/>)";
    const Spectrum sun =
        measure(looking("0.694658, 0, 0.71934") + R"(<emitter type="sunsky">)" + at_46_degrees + "</emitter>", 1);
    CHECK(sun[0] == near(21415, 3e-3));
    CHECK(sun[2] == near(13033, 3e-3));
    const Spectrum sky =
        measure(looking("0.3, 0.5, 0.6") + R"(<emitter type="sky">)" + at_46_degrees + "</emitter>", 1);
    CHECK(sky[0] == near(0.041831, 1e-3));
    CHECK(sky[2] == near(0.12259, 1e-3));
    const std::string albedo = number("albedo", 0.3);
    CHECK(measure(looking("-0.5, 0.6, 0.3") + R"(<emitter type="sky">)" + albedo + "</emitter>", 1, {}, "0.6.0")[0] ==
          near(measure(looking("0.3, 0.5, 0.6") + R"(<emitter type="sky"/>)", 1)[0], 1e-4));
    CHECK(measure(looking("0.3, 0.5, 0.6") + R"(<emitter type="sky">)" + at_46_degrees + "</emitter>", 4096,
                  {.spectral = true})
              .luminance() == near(sky.luminance(), 0.03));
}

TEST_CASE("a sunsky is sampled as it is seen") {
    const std::string scene = camera({0, 0, 5}, {}) + shape("rectangle", "", "") + R"(<emitter type="sunsky">)" +
                              number("sun_aperture", 40) + "</emitter>";
    const double seen = brightness(scene, "naive", 4096);
    for (const char* integrator : {"nee", "mis", "bdpt"}) CHECK(brightness(scene, integrator, 512) == near(seen, 0.02));
    CHECK(brightness(replaced(scene, "\"40\"", "\"0.5\""), "mis", 512) == near(seen, 0.04));
}

TEST_CASE("the meters read their closed forms") {
    // A ball of radius r and radiance L gives pi L (r / d)^2 at a distance d.
    const std::string meter =
        shape("disk", R"(<scale value="0.01"/>)", R"(<sensor type="irradiancemeter">)" + one_pixel + "</sensor>");
    CHECK(measure(meter + shape("sphere", R"(<translate z="2"/>)", glow(3)), 1 << 16)[0] == near(3 * pi / 4, 0.01));
    const auto distant = [](const std::string& target) {
        return R"(<sensor type="distant"><vector name="direction" value="0, 0, -1"/>)" + target + one_pixel +
               "</sensor>" + shape("rectangle", "", glow(1));
    };
    // The square fills this much of the disk round it.
    CHECK(measure(distant(""), 1 << 16)[0] == near(2 / pi, 0.01));
    CHECK(measure(distant(shape("rectangle", R"(<scale value="2"/>)", "")), 1 << 16)[0] == near(0.25, 0.01));
    CHECK(mentions(refusal([&] { measure(distant(""), 1, {.integrator = "ptracer"}); }), "cannot reach"));
}

TEST_CASE("a projector's slide is what a white wall at a distance of 1 shows") {
    const std::string wall = shape("rectangle", R"(<scale x="9" y="9" z="-1"/><translate z="2"/>)",
                                   bsdf("twosided", bsdf("diffuse:reflectance=1")));
    const std::string projector = R"(<emitter type="projector"><texture type="checkerboard" name="irradiance"/>)" +
                                  number("fov", 90) + "</emitter>";
    CHECK(measure(looking("1, 1, 2") + wall + projector, 4)[0] == near(0.4 / 4, 1e-3));
    CHECK(measure(looking("-1, 1, 2") + wall + projector, 4)[0] == near(0.2 / 4, 1e-3));
    CHECK(measure(looking("3, 0, 2") + wall + projector, 4)[0] == 0);
}

TEST_CASE("lamps in instances of instances light a floor as they would on their own, and as naive finds") {
    const std::string floor = camera({0, -9, 0.5}, {}) + shape("rectangle", "", "");
    const std::string mirrored = R"(<scale x="-0.5" y="0.5" z="0.5"/><translate z="2"/>)";
    const std::string cone =
        R"(<point name="p0" value="0, 0, -1"/><point name="p1" value="1, 0, 0"/>)" + number("phi_max", 200);
    for (const auto& [type, parameters] :
         std::map<std::string, std::string>{{"sphere", ""}, {"cube", ""}, {"quadric", cone}}) {
        CAPTURE(type);
        const std::string alone =
            shape(type, R"(<scale value="0.5"/><translate x="-0.5" z="2"/>)", parameters + glow(9));
        const double expected =
            brightness(fmt::format(R"({}<shape type="merge">{}</shape>)", floor, alone), "naive", 8192);
        const std::string nested = fmt::format(
            R"(<shape type="shapegroup" id="inner">{}</shape><shape type="shapegroup" id="outer">{}</shape>{})",
            shape(type, type == "quadric" ? R"(<scale x="-1"/>)" : "", parameters + glow(9)),
            shape("instance", R"(<translate x="1"/>)", R"(<ref id="inner"/>)"),
            shape("instance", mirrored, R"(<ref id="outer"/>)"));
        for (const char* integrator : {"nee", "bdpt"})
            CHECK(brightness(floor + nested, integrator, 512) == near(expected, 0.03));
    }
}

TEST_CASE("a culled back face hides nothing from the camera, under every integrator, and still casts its shadow") {
    const std::string floor = camera({0, 0, 5}, {}, 0.5) + shape("rectangle", "", "") +
                              R"(<emitter type="point"><point name="position" value="0, 0, 1"/></emitter>)";
    const auto lid = [](double height) {
        return shape("rectangle", fmt::format(R"(<rotate x="1" angle="180"/><translate z="{}"/>)", height),
                     bsdf("diffuse:reflectance=0") + R"(<boolean name="cull_back_faces" value="true"/>)");
    };
    const double open = brightness(floor, "mis", 64);
    for (const char* integrator : {"mis", "bdpt", "ptracer"}) {
        CHECK(brightness(floor + lid(2), integrator, 8192) == near(open, 0.05));
        CHECK(brightness(floor + lid(0.5), integrator, 64) == 0);
    }
}

TEST_CASE("curves of each format cover their outlines, and hair that absorbs nothing vanishes in a furnace") {
    const Folder folder;
    const auto picture = [&](const std::string& type, const std::string& bytes, const std::string& contents) {
        folder.write("c.txt", bytes);
        const std::string strands = shape(type, "", R"(<string name="filename" value="c.txt"/>)" + contents);
        return mean_of(TestScene(camera({0, 0, 5}, {}, 4) + white_sky + strands, {}, folder).render(1024).picture());
    };
    const std::string black = bsdf("diffuse:reflectance=0");
    const double capsule = 1 - (1 + pi / 16) / 16;
    CHECK(picture("linearcurve", "\xEF\xBB\xBF-1 0 0 0.25\r\n1\t0 0 .25\r\n\r\n", black) == near(capsule, 1e-3));
    CHECK(picture("bsplinecurve", "-3 0 0 .25\n-1 0 0 .25\n1 0 0 .25\n3 0 0 .25", black) == near(1 - 1. / 16, 1e-3));
    CHECK(picture("hair", "-1 0 0\n1 0 0\n\n9 9 9\n", black + number("radius", 0.25)) == near(capsule, 1e-3));
    CHECK(picture("hair", "BINARY_HAIR" + bytes_of(2) + bytes_of(std::array<float, 7>{infinity, -1, 0, 0, 1, 0, 0}),
                  black + number("radius", 0.25)) == near(capsule, 1e-3));
    CHECK(picture("bsplinecurve", "-3 0 0 1\n-1 1 0 1\n1 0 0 1\n3 0 1 1\n5 0 0 1", bsdf("hair:sigma_a=0")) ==
          near(1, 3e-3));
    CHECK(mentions(refusal([&] { picture("linearcurve", "0 0 0 1\n1 0 0\n", black); }), "c.txt:2: it has 3 numbers"));
}

}  // namespace
}  // namespace nacre::test
