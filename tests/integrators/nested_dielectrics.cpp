#include <fmt/format.h>

#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const std::vector<std::string> integrators{"whitted", "naive", "nee", "mis", "guided", "bdpt"};

std::string absorbing(double sigma, const std::string& name = "interior") {
    return fmt::format(
        R"(<medium type="homogeneous" name="{}"><float name="sigma_t" value="{}"/><float name="albedo" value="0"/></medium>)",
        name, sigma);
}

std::string priority(int rank) { return fmt::format(R"(<integer name="priority" value="{}"/>)", rank); }

/// A wide slab between two heights.
std::string slab(double bottom, double top, const std::string& contents) {
    return shape("cube",
                 fmt::format(R"(<scale x="{0}" y="{0}" z="{1}"/><translate z="{2}"/>)", 9 + top, (top - bottom) / 2,
                             (top + bottom) / 2),
                 contents);
}

std::string glass(double index) { return bsdf(fmt::format("dielectric:int_ior={}", index)); }

const std::string glowing_floor = shape("rectangle", R"(<translate z="-5"/>)", glow(1));
const std::string from_above = camera({0.01, 0, 20}, {});

TEST_CASE("a glass sphere inside another of the same index is invisible, smooth or rough") {
    const std::string outer = camera({0, 0, 5}, {}, 1.2) + shape("sphere", "", priority(1) + glass(1.5)) +
                              shape("rectangle", R"(<translate x="1" z="-3"/>)", glow(1));
    const Picture alone = TestScene(outer).render(4096).picture();
    for (const char* inner :
         {"dielectric:int_ior=1.5", "roughdielectric:alpha=0.3:int_ior=1.5", "phongbtdf:int_ior=1.5"}) {
        for (const std::string& integrator : integrators) {
            INFO(std::string(inner), " ", integrator);
            const Picture both =
                TestScene(outer + shape("sphere", R"(<scale value="0.5"/>)", priority(2) + bsdf(inner)),
                          {.integrator = integrator})
                    .render(4096)
                    .picture();
            float worst = 0;
            for (size_t i = 0; i < both.pixels.size(); ++i)
                worst = std::max(worst, std::abs(both.pixels[i][0] - alone.pixels[i][0]));
            CHECK(worst < 0.02);
        }
    }
    const Picture bubble =
        TestScene(outer + shape("sphere", R"(<scale value="0.5"/>)", priority(2) + glass(1.3))).render(256).picture();
    CHECK(mean_of(bubble) != near(mean_of(alone), 0.03));
}

TEST_CASE("overlapping slabs have one interface between them, where the higher priority puts it") {
    // Lossless interfaces in a row add their ratios R / T.
    const auto ratio = [](double a, double b) { return sqr(a - b) / (4 * a * b); };
    const double through = 1 / (1 + ratio(1, 1.33) + ratio(1.33, 2.4) + ratio(2.4, 1));
    const std::string scene =
        from_above + glowing_floor + slab(-1, 2, priority(1) + glass(1.33)) + slab(-2, 0, priority(2) + glass(2.4));
    for (const std::string& integrator : integrators)
        CHECK(brightness(scene, integrator, 2048) == near(through, 0.004));
}

TEST_CASE("each stretch of a ray absorbs by the medium that wins there") {
    for (const int lower : {0, 2}) {
        const std::string scene = from_above + glowing_floor + slab(-1, 2, priority(1) + glass(1) + absorbing(0.1)) +
                                  slab(-2, 0, priority(lower) + glass(1) + absorbing(0.4));
        const double depth = lower > 1 ? 2 * 0.1 + 2 * 0.4 : 3 * 0.1 + 0.4;
        for (const std::string& integrator : integrators)
            CHECK(brightness(scene, integrator, 1024) == near(std::exp(-depth), 0.004));
    }
}

TEST_CASE("shadow rays absorb too") {
    const std::string scene = camera({1, 0, 0.2}, {}) + shape("rectangle", "", bsdf("diffuse:reflectance=1")) +
                              slab(1, 3, bsdf("null") + absorbing(0.3)) +
                              R"(<emitter type="point"><point name="position" value="0,0,4"/></emitter>)";
    for (const std::string name : {"whitted", "nee", "mis", "guided", "bdpt"})
        CHECK(brightness(scene, name + ":transparent_shadows=true", 16) == near(std::exp(-0.6) / (16 * pi), 1e-3));
}

TEST_CASE("a camera may start inside a medium") {
    // The far side of the slab sends some light back down, which the near side returns.
    const double crossing = std::exp(-0.2 * 4);
    const double expected = 0.96 * 2.25 * std::exp(-0.2 * 3) / (1 - sqr(0.04 * crossing));
    const std::string scene =
        camera({0.001, 0, 1}, {}) + glowing_floor + slab(-2, 2, priority(1) + glass(1.5) + absorbing(0.2));
    for (const std::string& integrator : integrators)
        CHECK(brightness(scene, integrator, 2048) == near(expected, 0.004));
}

TEST_CASE("the ambient index is a setting of the scene") {
    const std::string scene = from_above + glowing_floor + slab(-1, 1, priority(1) + glass(1.5));
    CHECK(brightness(scene, "whitted", 256) == near(0.96 / 1.04, 1e-3));
    CHECK(brightness(scene + R"(<float name="ambient_ior" value="1.5"/>)", "whitted", 4) == near(1, 1e-5));
}

}  // namespace
}  // namespace nacre::test
