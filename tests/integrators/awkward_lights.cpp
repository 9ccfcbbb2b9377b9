// Lights and surfaces on which the ways of finding light are apt to disagree.

#include "io/image/image_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const std::string ground = shape("rectangle", R"(<scale value="0.3"/>)", "");
/// It lies under every lamp here, and looks at the ground.
const std::string view = camera({0, 0, 0.01}, {}, 0.2);

TEST_CASE("every shape's samples have the density that it claims, through itself and from inside") {
    const std::string lamp = R"(<emitter type="area"><boolean name="two_sided" value="true"/></emitter>)";
    for (const char* type : {"sphere", "cylinder", "cube", "disk", "rectangle"}) {
        for (const char* place : {R"(<rotate x="1" angle="50"/><translate z="2"/>)",
                                  R"(<rotate x="1" angle="70"/><translate y="0.5" z="0.4"/>)",
                                  R"(<scale x="1.5" y="0.7"/><rotate x="1" angle="50"/><translate z="2"/>)"}) {
            for (const std::string& skin :
                 {bsdf("null"), bsdf("mask:opacity=0.3", bsdf("diffuse")), bsdf("thindielectric")}) {
                // With this integrator, shadow rays reach the far side too.
                const std::string scene =
                    R"(<integrator type="mis"/>)" + view + ground + shape(type, place, skin + lamp);
                CAPTURE(scene);
                // Only naive samples no light.
                const double truth = brightness(scene, "naive", 2048);
                for (const char* integrator : {"mis", "nee", "bdpt"}) {
                    CAPTURE(std::string(integrator));
                    CHECK(brightness(scene, integrator, 512) == near(truth, 0.03));
                }
            }
        }
    }
}

TEST_CASE("the negative parts of a lamp's texture count as black") {
    const Folder folder;
    write_image(folder / "negative.exr", {2, 1, {1, -5}});
    const auto under = [&](const std::string& type, const std::string& contents, const char* integrator) {
        const std::string lamp = fmt::format(
            R"(<emitter type="area"><texture type="{}" name="radiance">{}</texture></emitter>)", type, contents);
        const TestScene test(
            view + ground + shape("rectangle", R"(<rotate x="1" angle="180"/><translate z="1"/>)", lamp),
            {.integrator = integrator}, folder);
        return mean_of(test.render(256).picture());
    };
    for (const char* integrator : {"mis", "nee", "bdpt"}) {
        // Half of it has a radiance of 1, and its form factor is 0.554.
        CHECK(under("bitmap", R"(<string name="filename" value="negative.exr"/>)", integrator) ==
              near(0.5 * 0.5 * 0.554, 0.02));
        CHECK(under("checkerboard", R"(<float name="color0" value="1"/><float name="color1" value="-5"/>)",
                    integrator) == near(0.5 * 0.5 * 0.554, 0.02));
    }
}

TEST_CASE("no light gets into a closed, turned box far from the origin") {
    const std::string place =
        R"(<rotate x="0.48" y="0.6" z="0.64" angle="33"/><translate x="1000" y="2000" z="3000"/>)";
    const std::string wall = bsdf("twosided", bsdf("diffuse"));
    const std::string inside = camera({1000, 2000, 3000}, {1001, 2000, 3000}, 0.9);
    for (const char* integrator : {"mis", "bdpt", "sppm"}) {
        CAPTURE(std::string(integrator));
        const uint32_t samples = integrator[0] == 's' ? 8 : 2048;
        CHECK(brightness(inside + white_sky + shape("cube", place, wall), integrator, samples) == 0);
        CHECK(brightness(inside + shape("cube", place, wall + glow(1)), integrator, samples) == 0);
    }
}

TEST_CASE("a point light that lies on a floor lights the ceiling by the inverse square") {
    for (const double height : {0., 0.37, 100.}) {
        const std::string scene =
            camera({0, 0, height + 0.5}, {0, 0, height + 1}, 0.01) +
            shape("rectangle", fmt::format(R"(<scale value="0.05"/><translate z="{}"/>)", height), "") +
            shape("rectangle", fmt::format(R"(<rotate x="1" angle="180"/><translate z="{}"/>)", height + 1), "") +
            fmt::format(R"(<emitter type="point"><point name="position" z="{}"/></emitter>)", height);
        CHECK(brightness(scene, "mis", 64) == near(0.5 / pi, 0.01));
        CHECK(brightness(scene, "bdpt", 1024) == near(0.5 / pi, 0.01));
    }
}

TEST_CASE("a stretched environment map is sampled as it is seen") {
    const Folder folder;
    // It is bright above 45 degrees, which the stretch raises to where the tangent is 3.
    Picture sky{4, 401, {}};
    for (int row = 0; row < sky.height; ++row)
        sky.pixels.insert(sky.pixels.end(), 4, row < 100 ? 1.f : row == 100 ? 0.5f : 0.f);
    write_image(folder / "sky.exr", sky);
    const std::string scene = view + ground + R"(<emitter type="envmap"><string name="filename" value="sky.exr"/>
        <transform name="to_world"><scale y="3"/><rotate x="1" angle="90"/></transform></emitter>)";
    for (const char* integrator : {"naive", "nee", "mis", "whitted"})
        CHECK(mean_of(TestScene(scene, {.integrator = integrator}, folder).render(1024).picture()) ==
              near(0.5 * 0.1, 0.01));
}

TEST_CASE("the albedo, normal and depth views see through a cut-out") {
    const auto behind = [](const std::string& opacity) {
        return camera({0, 0, 3}, {}) + shape("rectangle", "", bsdf("diffuse:reflectance=0.2")) +
               shape("rectangle", R"(<rotate x="1" angle="60"/><translate z="2"/>)",
                     bsdf("mask:opacity=" + opacity, bsdf("diffuse:reflectance=1")));
    };
    CHECK(brightness(behind("0"), "albedo", 1) == near(0.2, 1e-4));
    CHECK(brightness(behind("0"), "signed_normals", 1) == near(1. / 3, 1e-4));
    CHECK(brightness(behind("0"), "depth", 1) == near(3, 1e-4));
    CHECK(brightness(behind("0.25"), "albedo", 256) == near(0.4, 0.03));
    CHECK(brightness(behind("0.25"), "depth", 256) == near(2.5, 0.01));
}

TEST_CASE("--repair-normals keeps a mirror under a normal map from going black") {
    const std::string scene = camera({-3, 0, 1}, {}) + white_sky +
                              shape("rectangle", "", bsdf("normalmap:normalmap=0.63,0.5,0.98", bsdf("conductor")));
    CHECK(mean_of(TestScene(scene).render(4).picture()) == 0);
    CHECK(mean_of(TestScene(scene, {.repair_normals = true}).render(4).picture()) == near(1, 1e-3));
}

}  // namespace
}  // namespace nacre::test
