// The arithmetic of packs, against the standard library's and against the scalar code that each part stands for.

#include "core/simd/doubles.h"
#include "core/simd/packed_grid.h"
#include "core/simd/sample_pack.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Floats between(Rng& rng, float lowest, float highest) {
    return Floats::generate([&](uint32_t) { return mix(lowest, highest, rng.uniform()); });
}

TEST_CASE("a pack's functions are those of the standard library") {
    Rng rng(1);
    for (int i = 0; i < 500; ++i) {
        const Floats x = between(rng, -60, 60);
        const Floats y = between(rng, -60, 60);
        const Floats turns = between(rng, -2, 2);
        const auto [sine, cosine] = generic::sin_cos_turns(turns);
        for (uint32_t lane = 0; lane < pack_size; ++lane) {
            CHECK(exp(x)[lane] / std::exp(x[lane]) == near(1, 2e-5));
            CHECK(std::abs(log(exp(x))[lane] - std::log(exp(x)[lane])) < 1e-5);
            CHECK(std::abs(generic::angle_of(y, x)[lane] - std::atan2(y[lane], x[lane])) < 1e-6);
            CHECK(erfc(x / 15)[lane] / std::erfc(x[lane] / 15) == near(1, 2e-5));
            CHECK(expm1(x / 100)[lane] / std::expm1(x[lane] / 100) == near(1, 2e-5));
            CHECK(floor(x)[lane] == std::floor(x[lane]));
            CHECK(Floats(sqrt(Doubles(abs(x)) + 1e9) - std::sqrt(1e9))[lane] ==
                  near(std::abs(x[lane]) / (2 * std::sqrt(1e9)), 1e-3));
            CHECK(std::abs(sine[lane] - std::sin(2 * std::numbers::pi * turns[lane])) < 1e-6);
            CHECK(std::abs(cosine[lane] - std::cos(2 * std::numbers::pi * turns[lane])) < 1e-6);
        }
    }
}

TEST_CASE("rows keep the chosen lanes, in order") {
    struct Five {
        Vec3Pack vector;
        Uints number;
        Uints is_odd;
    };
    Rows<Five> rows;
    std::vector<uint32_t> expected;
    Rng rng(2);
    for (uint32_t first = 0; first < 400; first += pack_size) {
        const Uints number = lane_numbers() + first;
        const Mask kept = between(rng, 0, 1) < 0.4f;
        rows.append({{to_real(number), 0, -to_real(number)}, number, number & 1}, kept);
        kept.for_each([&](uint32_t lane) { expected.push_back(first + lane); });
    }
    REQUIRE(rows.size() == expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
        const Five five = rows[indices_from(i - i % pack_size, rows.size())];
        const auto lane = static_cast<uint32_t>(i % pack_size);
        CHECK(five.number[lane] == expected[i]);
        CHECK(five.vector.z[lane] == -static_cast<float>(expected[i]));
        CHECK(five.is_odd[lane] == expected[i] % 2);
    }
}

TEST_CASE("a sampler gives a pack the numbers that it gives each sample") {
    for (const char* name : {"sobol", "independent", "stratified"}) {
        const TestScene test(camera({0, 0, 1}, {}), {.sampler = name});
        const Sampler& sampler = test.scene().camera().sampler();
        for (uint32_t set = 0; set < 40; ++set) {
            const Uints keys = generic::combine_keys(lane_numbers(), set);
            const SampleIdPack ids{keys, generic::combine_keys(keys, 1) >> (set % 32)};
            const Sample4Pack pack = PackSampler(sampler).draw(ids, set + (lane_numbers() & 3));
            for (uint32_t lane = 0; lane < pack_size; ++lane) {
                const auto [pair, third, fourth] = sampler.draw_one(ids[lane], set + lane % 4);
                CHECK((std::array{pack.pair.x[lane], pack.pair.y[lane], pack.third[lane], pack.fourth[lane]} ==
                       std::array{pair.x, pair.y, third, fourth}));
            }
        }
    }
}

TEST_CASE("search trees pick what their distributions pick") {
    Rng rng(3);
    for (const size_t choices : {1, 7, 8, 9, 64, 65, 700}) {
        std::vector<float> weights(choices, 1);
        for (size_t i = 1; i < choices; ++i) weights[i] = rng.uniform() < 0.3f ? 0 : rng.uniform();
        const Distribution distribution(weights);
        SearchTrees trees(choices);
        trees.add(Distribution(std::vector<float>(choices, 1)));
        trees.add(distribution);
        for (int i = 0; i < 50; ++i) {
            const Floats u = between(rng, 0, 1);
            const PickPack pick = trees.sample(1, u);
            const PickPack found = trees.at(1, pick.index);
            for (uint32_t lane = 0; lane < pack_size; ++lane) {
                const Distribution::Pick alone = distribution.sample(u[lane]);
                CHECK(pick.index[lane] == alone.index);
                CHECK(pick.probability()[lane] == near(alone.probability, 1e-6));
                CHECK(found.probability()[lane] == pick.probability()[lane]);
            }
        }
    }
}

}  // namespace
}  // namespace nacre::test
