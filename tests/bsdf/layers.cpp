#include "app/bsdf/check/laws.h"
#include "app/bsdf/loaded_bsdf.h"
#include "tests/support/bsdfs.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const std::vector<std::string> strategies{"naive:sampling=uniform", "naive", "nee", "mis", "guided", "bdpt"};

/// Interfaces that lose nothing: panes, and sheets that scatter half of the light each way, on a white base.
std::string lossless_stack(int count) {
    const std::string sheet = bsdf("blendbsdf:weight=0.5",
                                   bsdf("twosided", bsdf("diffuse:reflectance=1")) + bsdf("difftrans:transmittance=1"));
    std::string layers;
    for (int level = 0; level + 1 < count; ++level)
        layers += level % 3 == 1 ? sheet : bsdf("dielectric:int_ior=" + std::to_string(1.5 - 0.05 * level));
    return bsdf("layered", layers + bsdf("orennayar:reflectance=1"));
}

TEST_CASE("a lossless stack vanishes in a white furnace, under every strategy") {
    for (const int count : {2, 3, 8}) {
        const std::string scene = camera({0, 0, 5}, {}, 1.4) + white_sky + shape("sphere", "", lossless_stack(count));
        for (const std::string& integrator : strategies) {
            INFO(count, " layers, ", integrator);
            // Light samples are the noisiest here, with a deviation of about 2.
            CHECK(brightness(scene, integrator, integrator == "nee" ? 32768 : 4096) == near(1, 0.005));
        }
    }
}

TEST_CASE("the strategies agree on a rough, absorbing stack, lit from either side") {
    const std::string stack =
        bsdf("layered", bsdf("layer:sigma_a=0.2", bsdf("roughdielectric:alpha=0.3")) + bsdf("dielectric:int_ior=1.2") +
                            bsdf("roughdielectric:alpha=0.4:int_ior=1.6"));
    for (const double side : {1, -1}) {
        const std::string scene = camera({1, 0, side}, {}) + shape("rectangle", "", stack) +
                                  shape("sphere", R"(<translate x="-1.5" z="1.5"/>)", glow(1));
        const double expected = brightness(scene, "naive", 32768);
        for (const char* integrator : {"nee", "mis"})
            CHECK(brightness(scene, integrator, 8192) == near(expected, 0.02));
    }
}

TEST_CASE("an absorbing pane sums its bounces as a geometric series") {
    const TestBsdf pane("layered", {bsdf_node("layer:sigma_a=0.25:thickness=2", {bsdf_node("dielectric:int_ior=1.5")}),
                                    bsdf_node("dielectric:int_ior=1")});
    const double crossing = std::exp(-0.5);
    const double through = sqr(0.96) * crossing / (1 - sqr(0.04 * crossing));
    for (const float side : {1.f, -1.f}) {
        const std::vector<BsdfSample> lobes = mean_delta_lobes(*pane, {0, 0, side});
        REQUIRE(lobes.size() == 2);
        CHECK(lobes[0].weight[0] == near(0.04 + through * 0.04 * crossing, 0.003));
        CHECK(lobes[1].weight[0] == near(through, 0.003));
    }
}

TEST_CASE("a stack of eight is reciprocal in the mean, and samples what it evaluates") {
    std::vector<NodePtr> layers;
    layers.reserve(8);
    for (int level = 0; level < 8; ++level) {
        layers.push_back(bsdf_node("layer:sigma_a=0.02",
                                   {bsdf_node(std::string(level % 2 == 0 ? "roughdielectric:alpha=0.5" : "dielectric") +
                                              ":int_ior=" + (level % 2 == 0 ? "1.5" : "1"))}));
    }
    const TestBsdf stack("layered", layers);
    const Vec3 wo = direction_at(30);
    Rng rng(8);
    for (const Vec3& wi : {direction_at(55, 0.4f), direction_at(140, 0.45f)}) {
        Estimate forwards;
        Estimate backwards;
        for (int i = 0; i < 100000; ++i) {
            forwards.add(stack->evaluate(wo, wi, {.rng = &rng}).f[0]);
            backwards.add(stack->evaluate(wi, wo, {.rng = &rng}).f[0]);
        }
        const double error = std::sqrt(forwards.variance() + backwards.variance());
        CHECK(error < 0.03 * forwards.mean());
        CHECK(std::abs(forwards.mean() - backwards.mean()) < 4 * error);
    }
    CHECK(std::ranges::all_of(test_laws(*stack, {}, Depth::all_laws, 0), &Finding::holds));
}

TEST_CASE("a single layer is its interface and no more") {
    const TestBsdf plain("ggx");
    const TestBsdf stack("layered", {bsdf_node("layer", {bsdf_node("ggx")})});
    const Bsdf& alone = *plain;
    const Bsdf& stacked = *stack;
    CHECK((typeid(alone) == typeid(stacked)));
}

TEST_CASE("shadow rays cross a stack that bends nothing, and a layer's medium is never dropped") {
    const std::string tint = bsdf("layer:sigma_a=0.5");
    const std::string lit = camera({1, 0, 0.2}, {}) + shape("rectangle", "", bsdf("diffuse")) +
                            R"(<emitter type="point"><point name="position" z="2"/></emitter>)";
    const std::string flat = R"(<rgb name="normalmap" value="0.5, 0.5, 1"/>)";
    for (const std::string& top : {tint, bsdf("normalmap", flat + tint)}) {
        const std::string pane = shape("rectangle", R"(<translate z="1"/>)", bsdf("layered", top + bsdf("null")));
        CHECK(brightness(lit + pane, "mis:transparent_shadows=true", 16) == near(std::exp(-0.5) / (8 * pi), 1e-3));
    }
    CHECK(mentions(refusal([&] { TestScene(lit + shape("sphere", "", tint)); }), "must lie in a bsdf 'layered'"));
    CHECK(mentions(refusal([&] { TestScene(lit + bsdf("mask", tint)); }), "must lie in a bsdf 'layered'"));
}

TEST_CASE("an emitter shines through its coat, and is sampled as a light") {
    const std::string coated = bsdf("layered", bsdf("layer:sigma_a=0.3", bsdf("dielectric:int_ior=1.5")) +
                                                   bsdf("layer", bsdf("diffuse:reflectance=0") + glow(1)));
    // Radiance is divided by the squared index on its way out.
    CHECK(brightness(camera({0, 0, 1}, {}) + shape("rectangle", "", coated), "mis", 1024) ==
          near(0.96 * std::exp(-0.3) / 2.25, 0.005));

    const std::string lit = camera({1, 0, 0.2}, {}) + shape("rectangle", "", bsdf("diffuse")) +
                            shape("disk", R"(<scale z="-1"/><translate z="2"/>)", coated);
    const double expected = brightness(lit, "naive:max_depth=2", 8192);
    CHECK(expected > 0.02);
    for (const std::string name : {"whitted", "nee", "mis"})
        CHECK(brightness(lit, name + ":max_depth=2", 2048) == near(expected, 0.01));
}

}  // namespace
}  // namespace nacre::test
