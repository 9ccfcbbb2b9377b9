#include "io/image/image_files.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const std::vector<std::string> unbiased{"naive",
                                        "naive:sampling=uniform",
                                        "nee",
                                        "nee:light_samples=3",
                                        "mis",
                                        "mis:heuristic=balance",
                                        "mis:sampling=uniform",
                                        "mis:roulette=0.8",
                                        "mis:light_samples=2",
                                        "guided",
                                        "guided:light_samples=2:sampling=uniform:roulette=0.8",
                                        "bdpt"};
const std::string inwards = R"(<boolean name="flip_normals" value="true"/>)";

/// A floor of albedo 1/2, seen at the origin. Its radiance is its irradiance over 2 pi.
const std::string floor_scene =
    camera({1, 0, 0.2}, {}) + shape("rectangle", R"(<scale value="100"/>)", bsdf("diffuse"));

TEST_CASE("inside a glowing enclosure of albedo a, radiance is 1 / (1 - a)") {
    for (const char* enclosure : {"sphere", "cube"}) {
        const std::string scene = camera({0.1, 0.2, 0.3}, {}, 0.5) +
                                  shape(enclosure, "", inwards + glow(1) + bsdf("diffuse:reflectance=0.8"));
        for (const std::string& integrator : unbiased) {
            CAPTURE(integrator);
            CHECK(brightness(scene, integrator, integrator == "bdpt" ? 512 : 2048) == near(5, 0.01));
        }
        CHECK(brightness(scene, "whitted", 1024) == near(1.8, 0.005));
        for (const std::string name : {"naive", "nee", "mis", "guided"}) {
            CHECK(brightness(scene, name + ":max_depth=1", 1) == near(1, 1e-6));
            CHECK(brightness(scene, name + ":max_depth=3:roulette=off", 1024) == near(2.44, 0.005));
            CHECK(brightness(scene, name + ":lighting=direct", 1024) == near(1.8, 0.005));
            CHECK(brightness(scene, name + ":lighting=indirect", 2048) == near(3.2, 0.01));
        }
    }
}

TEST_CASE("a box that loses almost nothing is as bright as its thousands of bounces make it") {
    const std::string scene = camera({0.1, 0.2, 0.3}, {}, 0.5) +
                              shape("sphere", "", inwards + glow(0.001) + bsdf("diffuse:reflectance=0.999"));
    for (const char* integrator : {"naive", "mis", "guided"}) CHECK(brightness(scene, integrator, 32) == near(1, 0.04));
}

TEST_CASE("lossless objects vanish in a white furnace") {
    for (const std::string& material :
         {bsdf("diffuse:reflectance=1"), bsdf("conductor"), bsdf("dielectric"), bsdf("thindielectric"), bsdf("null"),
          bsdf("mask", bsdf("twosided", bsdf("diffuse:reflectance=1"))),
          bsdf("blendbsdf:weight=0.3", bsdf("conductor") + bsdf("diffuse:reflectance=1"))}) {
        CAPTURE(material);
        const std::string scene = camera({0, 0, 5}, {}, 2) + white_sky + shape("sphere", "", material) +
                                  shape("cube", R"(<translate x="2.1"/>)", material);
        for (const std::string& integrator : unbiased) {
            CAPTURE(integrator);
            CHECK(brightness(scene, integrator, 1024) == near(1, 0.008));
        }
    }
}

TEST_CASE("each light gives the irradiance of its closed form") {
    const std::string overhead = R"(<scale z="-1"/><translate z="2"/>)";
    const std::string downwards =
        R"(<transform name="to_world"><lookat origin="0,0,2" target="{},0,0" up="0,1,0"/></transform>)";
    // From a square of half-width 1 at a height of 2, by Lambert's formula for polygons.
    const double square = 4 / std::sqrt(5) * std::atan(1 / std::sqrt(5));
    struct Case {
        std::string light;
        double irradiance;
        bool is_delta;
    };
    const std::vector<Case> cases{
        {R"(<emitter type="point"><point name="position" value="0,3,4"/></emitter>)", 0.8 / 25, true},
        {R"(<emitter type="directional"><vector name="direction" value="0,3,-4"/></emitter>)", 0.8, true},
        {R"(<emitter type="spot">)" + fmt::format(fmt::runtime(downwards), 0) + "</emitter>", 0.25, true},
        // Half-way through the fade from 15 to 20 degrees.
        {R"(<emitter type="spot">)" + fmt::format(fmt::runtime(downwards), 2 * std::tan(radians(17.5))) + "</emitter>",
         0.125, true},
        {white_sky, pi, false},
        {shape("sphere", R"(<translate z="2"/>)", glow(1)), pi / 4, false},
        {shape("disk", overhead, glow(1)), pi / 5, false},
        {shape("rectangle", overhead, glow(1)), square, false},
        {shape("cube", R"(<translate z="3"/>)", glow(1)), square, false},
        // A tube seen from inside fills what lies between its two rims.
        {shape("cylinder", R"(<translate z="1"/>)", inwards + glow(1)), pi / 2 - pi / 5, false}};
    for (const auto& [light, irradiance, is_delta] : cases) {
        INFO(std::string(light));
        for (const char* integrator : {"whitted", "nee", "mis", "guided", "bdpt"})
            CHECK(brightness(floor_scene + light, integrator, 4096) == near(irradiance / (2 * pi), 0.004));
        CHECK(brightness(floor_scene + light, "naive", 4096) == near(is_delta ? 0 : irradiance / (2 * pi), 0.004));
        CHECK(TestScene(floor_scene + light, {.integrator = "naive"}).warnings().size() == (is_delta ? 1 : 0));
    }
}

TEST_CASE("an environment map is sampled by its density, and lights a floor by its integral") {
    // 1 + y on the sphere. It is turned so that y is the floor's normal, where it gives 5 pi / 3.
    Picture map{32, 65, {}};
    for (int row = 0; row < map.height; ++row)
        map.pixels.insert(map.pixels.end(), map.width, 1 + std::cos(pi * static_cast<float>(row) / 64));
    const Folder folder;
    write_image(folder / "sky.exr", map);
    const std::string scene = floor_scene + R"(<emitter type="envmap"><string name="filename" value="sky.exr"/>
        <transform name="to_world"><rotate x="1" angle="90"/></transform></emitter>)";
    for (const char* integrator : {"whitted", "naive", "nee", "mis", "guided"}) {
        CHECK(mean_of(TestScene(scene, {.integrator = integrator}, folder).render(1024).picture()) ==
              near(5. / 6, 0.003));
    }

    Rng noise(2);
    for (Spectrum& texel : map.pixels) texel *= pow5(noise.uniform());
    write_image(folder / "sky.exr", map);
    const TestScene test(scene, {}, folder);
    const auto& sky = dynamic_cast<const Environment&>(*test.scene().lights().parts(0)[0]);
    const auto draw = [&](Rng& rng) {
        const auto sample = sky.sample({}, rng.uniform_2d());
        return sample ? std::optional(sample->direction) : std::nullopt;
    };
    CHECK(direction_excess(draw, [&](const Vec3& w) { return sky.look(w).pdf; }, 100000) < chi_square_limit);
}

TEST_CASE("a light's emitted rays carry its power") {
    for (const std::string& light : {std::string(R"(<emitter type="point"/>)"), shape("sphere", "", glow(2)),
                                     shape("rectangle", "", glow(2)), white_sky}) {
        const TestScene test(floor_scene + light);
        const Light& source = *test.scene().lights().parts(0)[0];
        const Bounds& world = test.scene().geometry().bounds();
        Rng rng(4);
        const Vec2 position = rng.uniform_2d();
        const auto emitted = source.sample_emission(position, rng.uniform_2d(), world);
        REQUIRE(emitted);
        const float flux = emitted->radiance.mean() * std::abs(dot(emitted->normal, emitted->ray.direction)) /
                           (emitted->pdf.position * emitted->pdf.direction);
        CHECK(flux == near(source.power(world), 1e-4));
    }
}

TEST_CASE("a lamp that is hidden from some rays still gives all of its light") {
    const std::string hidden = R"(<boolean name="visible_to_bounces" value="false"/>)";
    for (const char* integrator : {"whitted", "nee", "mis"}) {
        CHECK(brightness(floor_scene + shape("sphere", R"(<translate z="2"/>)", glow(1) + hidden), integrator, 256) ==
              near(0.125, 0.004));
        const std::string behind_hole = camera({0, 0, 5}, {}) +
                                        shape("rectangle", R"(<translate z="3"/>)", bsdf("null")) +
                                        shape("sphere", "", glow(1));
        CHECK(brightness(behind_hole, std::string(integrator) + ":hide_emitters=true", 4) == 0);
    }
}

TEST_CASE("paths end between lossless surfaces, and the light that they found first still counts") {
    // The patch fills half of the view, and its back is black. The other half looks down the axis of the box.
    const std::string mirrors = camera({0, 0, 0.5}, {}) +
                                shape("cube", R"(<scale value="3"/>)", inwards + bsdf("mirror")) +
                                shape("sphere", R"(<translate z="-1.5"/>)", bsdf("dielectric"));
    const std::string patch = shape("rectangle", R"(<scale x="0.00025"/><translate x="0.00025"/>)", glow(1));
    for (const char* integrator : {"whitted", "mis", "guided"}) {
        CAPTURE(integrator);
        CHECK(brightness(mirrors, integrator, 4) == 0);
        CHECK(brightness(mirrors + patch, integrator, 4) == near(0.5, 0.02));
    }
}

TEST_CASE("a caustic survives next-event estimation") {
    // The lamp faces away from the floor, which sees it in a mirror: a disk of radius 0.3, 3 up and 1 to the side.
    const std::string scene =
        floor_scene + shape("rectangle", R"(<scale x="3" y="3" z="-1"/><translate z="2"/>)", bsdf("conductor")) +
        shape("disk", R"(<scale value="0.3"/><translate x="1" z="1"/>)", glow(1));
    const double form_factor = (1 - (10 - 0.09) / std::sqrt(sqr(10 + 0.09) - 4 * 0.09)) / 2;
    for (const std::string name : {"naive", "nee", "mis", "guided"})
        CHECK(brightness(scene, name + ":max_depth=3", 8192) == near(form_factor / 2, 0.01));
}

TEST_CASE("the debugging views show the first hit") {
    const std::string scene = camera({0, 3, 4}, {}) + shape("rectangle", "", bsdf("diffuse:reflectance=0.3"));
    CHECK(brightness(scene, "depth", 4) == near(5, 1e-4));
    CHECK(brightness(scene, "albedo", 4) == near(0.3, 1e-6));
    CHECK(TestScene(scene, {.integrator = "normals"}).render(1).picture().pixels[0] == Spectrum(0.5f, 0.5f, 1));
    // A sphere hides the square of its angular radius's sine.
    CHECK(brightness(floor_scene + shape("sphere", R"(<translate z="2"/>)", ""), "ao:radius=9", 1024) ==
          near(0.75, 0.003));
}

}  // namespace
}  // namespace nacre::test
