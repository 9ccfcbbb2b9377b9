#include "core/film/filter.h"
#include "core/sampling/distribution.h"
#include "core/sampling/warp.h"
#include "core/scene/registry.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

std::array<float, 4> numbers_of(const Sample4& sample) {
    return {sample.pair.x, sample.pair.y, sample.third, sample.fourth};
}

/// Of the pairs that `draw` gives for many pixels and indices, over a 16 x 16 grid.
double pair_excess(const std::function<Vec2(uint32_t)>& draw) {
    constexpr uint32_t count = 16384;
    std::vector<double> observed(256);
    for (uint32_t i = 0; i < count; ++i) {
        const auto [x, y] = draw(i);
        ++observed.at(static_cast<size_t>(x * 16) * 16 + static_cast<size_t>(y * 16));
    }
    return chi_square_excess(observed, std::vector<double>(256, count / 256.0));
}

TEST_CASE("every sampler is uniform in each pair of dimensions, within a set and across sets") {
    for (const Plugin* plugin : plugins_of_kind("sampler")) {
        CAPTURE(plugin->name);
        const TestScene test(camera({0, 0, 1}, {}), {.sampler = std::string(plugin->name)});
        const Sampler& sampler = test.scene().camera().sampler();
        const auto number = [&](uint32_t i, uint32_t dimension) {
            const SampleId id{sampler.key_of_pixel(static_cast<int>(i % 128), static_cast<int>(i / 128)), i % 7};
            return numbers_of(sampler.draw_one(id, dimension / 4))[dimension % 4];
        };
        for (uint32_t first = 0; first < 8; ++first) {
            for (uint32_t second = first + 1; second < 8; ++second) {
                CHECK(pair_excess([&](uint32_t i) { return Vec2{number(i, first), number(i, second)}; }) <
                      chi_square_limit);
            }
        }
        // A planted error: a tenth of the points on the diagonal.
        CHECK(pair_excess([&](uint32_t i) { return Vec2{number(i, 0), number(i, i % 10 == 0 ? 0 : 1)}; }) >
              chi_square_limit);
    }
}

TEST_CASE("each aligned block of 256 Sobol points has one in every elementary interval") {
    const TestScene test(camera({0, 0, 1}, {}), {.sampler = "sobol"});
    const Sampler& sampler = test.scene().camera().sampler();
    for (const uint32_t first : {0u, 256u, 1u << 20}) {
        for (int columns = 1; columns <= 256; columns *= 2) {
            const int rows = 256 / columns;
            std::set<std::pair<int, int>> cells;
            for (uint32_t index = first; index < first + 256; ++index) {
                const auto [x, y] = sampler.draw_one({99, index}, 5).pair;
                cells.emplace(x * static_cast<float>(columns), y * static_cast<float>(rows));
            }
            CHECK(cells.size() == 256);
        }
    }
}

TEST_CASE("the directions of the first two bounces are stratified together, as those of later ones are not") {
    const TestScene test(camera({0, 0, 1}, {}), {.sampler = "sobol"});
    // Its integral is 0, and so is that over either pair alone. Random pairing gives a variance of 1 / (16 x 256).
    const auto variance = [&](uint32_t first_set, uint32_t second_set) {
        double squares = 0;
        for (uint32_t key = 0; key < 200; ++key) {
            double sum = 0;
            for (uint32_t index = 0; index < 256; ++index) {
                const auto factor = [&](uint32_t set) {
                    const auto [x, y] = test.scene().camera().sampler().draw_one({mix_bits(key), index}, set).pair;
                    return x + y < 1 ? 0.5 : -0.5;
                };
                sum += factor(first_set) * factor(second_set);
            }
            squares += sqr(sum / 256) / 200;
        }
        return squares * 16 * 256;
    };
    CHECK(variance(2, 4) < 0.6);
    CHECK(variance(12, 14) == near(1, 0.3));
}

TEST_CASE("a jittered grid has one point in each cell") {
    const TestScene test(camera({0, 0, 1}, {}), {.sampler = "stratified", .strata = 49});
    std::set<std::pair<int, int>> cells;
    for (uint32_t index = 49; index < 98; ++index) {
        const auto [x, y] = test.scene().camera().sampler().draw_one({7, index}, 3).pair;
        cells.emplace(x * 7, y * 7);
    }
    CHECK(cells.size() == 49);
}

TEST_CASE("warps follow their densities") {
    const auto cosine = [](Rng& rng) { return sample_cosine_hemisphere(rng.uniform_2d()); };
    CHECK(direction_excess(cosine, cosine_hemisphere_pdf) < chi_square_limit);
    CHECK(direction_excess([](Rng& rng) { return sample_sphere(rng.uniform_2d()); },
                           [](const Vec3&) { return 0.25 / pi; }) < chi_square_limit);
    // A planted error: the power of the cosine is 1.15.
    CHECK(direction_excess(cosine, [](const Vec3& w) {
              return 2.15 / (2 * pi) * std::pow(std::max(w.z, 0.f), 1.15f);
          }) > chi_square_limit);
}

TEST_CASE("a distribution picks in proportion, and never an empty entry") {
    const std::vector<float> weights{0, 1, 5, 0, 2, 1e-12f, 0};
    const Distribution distribution(weights);
    std::vector<double> observed(weights.size());
    Rng rng(3);
    for (int i = 0; i < 8000; ++i) ++observed[distribution.sample(rng.uniform()).index];
    CHECK(chi_square_excess(observed, std::vector<double>{0, 1000, 5000, 0, 2000, 0, 0}) < chi_square_limit);
    CHECK(distribution.sample(0).index == 1);
    CHECK(distribution.sample(almost_one).index == 5);
}

TEST_CASE("filters have a weight of 1 and the variance of their formula") {
    // Mitchell's is B / 3, and the Gaussian's is a little under its 1/4 for being cut off.
    for (const auto& [name, variance] : std::map<std::string, double>{
             {"box", 1. / 12}, {"tent", 1. / 6}, {"gaussian", 0.2486}, {"mitchell", 1. / 9}}) {
        TestScene test(camera({0, 0, 1}, {}));
        const auto& filter = test.loaded().builder().build<Filter>(*make_node("rfilter", name));
        constexpr uint32_t count = 1 << 16;
        double weights = 0;
        double moment = 0;
        for (uint32_t index = 0; index < count; ++index) {
            const auto [offset, weight] = filter.sample(test.scene().camera().sampler().draw_one({1, index}, 0).pair);
            weights += weight / count;
            moment += weight * sqr(offset.x) / count;
        }
        CHECK(weights == near(1, 1e-3));
        CHECK(moment == near(variance, 5e-3));
    }
}

}  // namespace
}  // namespace nacre::test
