// The choices among lights and directions that only lower the noise: each must be drawn with the chance that it claims.

#include <fmt/format.h>

#include "app/compare/metrics.h"
#include "integrators/guided/cell_pack.h"
#include "io/checkpoint/checkpoint.h"
#include "lights/simd/packed_lights.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// A floor under a row of lamps that runs far past what the camera sees, and a sun.
std::string avenue(int lamps) {
    std::string elements = camera({0, 0, 0.5}, {}, 1) + shape("rectangle", R"(<scale value="200"/>)", bsdf("diffuse"));
    for (int i = 0; i < lamps; ++i)
        elements += shape("cube", fmt::format(R"(<scale value="0.05"/><translate x="{}" y="{}" z="1"/>)", i, i % 3),
                          glow(100 + i));
    return elements;
}

TEST_CASE("the light tree picks each triangle with the chance that it gives for it") {
    const TestScene test(avenue(20) + R"(<emitter type="directional"/><emitter type="point"/>)" + white_sky);
    const LightSet& lights = test.scene().lights();
    const Anchor receiver{{3.2f, 0.5f, 0}, {0, 0, 1}};
    constexpr int draws = 200000;
    std::vector<double> observed(12 * lights.source_count());
    std::vector<double> expected(observed.size());
    Rng rng(1);
    for (int i = 0; i < draws; ++i) {
        const float group = rng.uniform();
        const LightSet::Choice choice = lights.choose(receiver, group, rng.uniform());
        ++observed[12 * choice.source + choice.part];
        if (i < 300) CHECK(choice.probability == near(lights.probability(receiver, choice.source, choice.part), 1e-4));
    }
    double total = 0;
    for (uint32_t source = 0; source < lights.source_count(); ++source) {
        for (uint32_t part = 0; part < lights.parts(source).size(); ++part)
            total += expected[12 * source + part] = draws * lights.probability(receiver, source, part);
    }
    CHECK(total == near(draws, 1e-4));
    CHECK(chi_square_excess(observed, expected) < chi_square_limit);
    std::ranges::rotate(expected, expected.begin() + 12);
    CHECK(chi_square_excess(observed, expected) > chi_square_limit);
}

TEST_CASE("a pack descends the light tree as each of its receivers would") {
    const TestScene test(avenue(60));
    const LightTree& tree = test.scene().lights().tree();
    const PackedLightTree packed(tree);
    Rng rng(2);
    const auto uniform = [&] { return Floats::generate([&](uint32_t) { return rng.uniform(); }); };
    uint32_t strays = 0;
    for (uint32_t i = 0; i < 2000 / pack_size; ++i) {
        const AnchorPack receivers{{60 * uniform(), 3 * uniform(), 0}, 0, {0, 0, 1}};
        const Floats u = uniform();
        const PickPack branch = packed.branches(receivers.position, receivers.normal).sample(uniform());
        const auto [item, probability] = packed.choose(branch.index, receivers.position, receivers.normal, u, true);
        for (uint32_t lane = 0; lane < pack_size; ++lane) {
            CHECK(branch.probability()[lane] ==
                  near(tree.branches(receivers[lane]).probability(branch.index[lane]), 2e-3));
            CHECK(probability[lane] == near(tree.probability(receivers[lane], item[lane]), 2e-3));
            strays += tree.choose(branch.index[lane], receivers[lane], u[lane]).item == item[lane] ? 0 : 1;
        }
    }
    // Rounding changes a number that is hashed on the way down.
    CHECK(strays < 40);
}

TEST_CASE("far lamps add little noise") {
    const FilmState film = TestScene(avenue(200), {.max_depth = "2"}).render(1024);
    // By power alone, one sample in a hundred or so would go to a lamp that matters, for a relative variance of as
    // much.
    CHECK(1024 * mean_value(film.variances()) / sqr(mean_value(film.picture())) < 5);
}

TEST_CASE("a mixture of lobes finds two spots of light, and samples them as its pdf says") {
    Rng rng(3);
    std::vector<LobeMixture::Weighted> directions;
    directions.reserve(400);
    for (int i = 0; i < 400; ++i)
        directions.push_back(
            {i % 4 == 0 ? -sample_cap(rng.uniform_2d(), 0.3f) : sample_cap(rng.uniform_2d(), 0.002f), 1});
    const Cell cell{.lobes = LobeMixture(directions, 8, 400)};
    const LobeMixture& mixture = cell.lobes;
    const CellPack cells{&cell, 0};

    CHECK(mixture.pdf({1, 0, 0}) < 0.01);
    const auto draw = [&](Rng& numbers) {
        const float choice = numbers.uniform();
        const Vec2 u = numbers.uniform_2d();
        return lane_of(cells.sample_lobes(choice, {u.x, u.y}), 0);
    };
    // Three quarters of the directions lay in the small spot. The lobes' tails reach beyond it, but not far.
    int near_small_spot = 0;
    for (int i = 0; i < 4000; ++i) near_small_spot += draw(rng).z > 1 - 0.02f ? 1 : 0;
    CHECK(near_small_spot / 4000. == near(0.75, 0.04));
    CHECK(direction_excess(draw, [&](const Vec3& w) { return cells.lobes_pdf(Vec3Pack(w))[0]; }) < chi_square_limit);
    CHECK(direction_excess(draw, [&](const Vec3& w) { return mixture.pdf(w) * (1 + 0.1 * w.z); }) > chi_square_limit);
}

TEST_CASE("guided learns a small bright patch, and a checkpoint keeps what it has learned") {
    // A spot lights a patch of the ceiling, which is all that lights the floor.
    const std::string elements =
        camera({0.01, 0, 0.5}, {}, 1) + shape("rectangle", R"(<scale value="9"/>)", bsdf("diffuse")) +
        shape("rectangle", R"(<scale value="9"/><rotate x="1" angle="180"/><translate z="2"/>)", bsdf("diffuse")) +
        R"(<emitter type="spot"><float name="intensity" value="200"/><transform name="to_world"><translate z="1"/></transform></emitter>)";
    const auto picture = [&](const char* integrator, uint32_t samples) {
        return TestScene(elements, {.integrator = integrator, .sampler = "independent", .size = "48x48"})
            .render(samples);
    };
    const Picture truth = TestScene(elements, {.size = "48x48"}).render(2048).picture();
    const FilmState guided = picture("guided", 256);
    CHECK(errors_of(guided.picture(), truth).mse < errors_of(picture("mis", 256).picture(), truth).mse / 4);

    const Folder folder;
    PendingFile file(folder / "a.exr");
    write_checkpoint(file, {}, guided);
    file.commit();
    CHECK(!guided.learned.empty());
    CHECK((read_checkpoint(folder / "a.exr").film == guided));
}

}  // namespace
}  // namespace nacre::test
