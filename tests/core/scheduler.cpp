#include "core/schedule/scheduler.h"

#include <doctest/doctest.h>

#include <thread>

#include "app/job/running_render.h"
#include "core/sampling/rng.h"
#include "integrators/bidirectional/photon_map.h"

namespace nacre::test {
namespace {

TEST_CASE("tiles go on past one that is slow, but never more than a block ahead of it") {
    Film film{FilmState({64, 16, {0, 0, 64, 16}})};
    RunControl control;
    std::atomic<bool> was_overtaken = false;
    std::atomic<bool> was_left_behind = false;
    int passes = 0;
    const auto start_pass = [&](uint32_t, const std::function<bool()>&) { return ++passes, ~0u; };
    const auto render = [&](size_t tile, SampleBlock block) {
        // The first tile's block from 32 waits for the last tile to finish the block after it.
        for (int wait = 0; tile == 0 && block.first == 32 && wait < 10000 && !was_overtaken; ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            was_overtaken = film.tile(3).samples == 64;
        }
        if (block.first > film.tile(0).samples + 16) was_left_behind = true;
        film.add(tile, block.count, std::vector<Spectrum>(size_t{256} * block.count), {});
    };
    with_threads(3, [&] { CHECK(render_in_passes(film, {.samples = 200}, control, start_pass, render)); });
    CHECK(was_overtaken);
    CHECK_FALSE(was_left_behind);
    CHECK(passes == 1);
    CHECK(film.mean_samples() == 200);
}

TEST_CASE("a photon map finds the photons that a search of them all finds, in one order with any threads") {
    Rng rng(1);
    std::vector<std::vector<Photon>> lists(300);
    for (uint32_t i = 0; i < 5000; ++i)
        lists[i * i % 300].push_back({.position = {rng.uniform(), rng.uniform(), rng.uniform()}, .segments = i});
    std::array<PhotonMap, 2> maps;
    with_threads(1, [&] { maps[0].build(lists, 0.1f); });
    with_threads(5, [&] { maps[1].build(lists, 0.1f); });
    for (int search = 0; search < 50; ++search) {
        const Vec3 point{rng.uniform(), rng.uniform(), rng.uniform()};
        std::array<std::vector<uint32_t>, 2> found;
        for (size_t i = 0; i < 2; ++i)
            maps[i].for_each_near(point, [&](const Photon& photon, float) { found[i].push_back(photon.segments); });
        std::vector<uint32_t> near;
        for (const std::vector<Photon>& list : lists) {
            for (const Photon& photon : list) {
                if (length(photon.position - point) < 0.1f) near.push_back(photon.segments);
            }
        }
        CHECK(found[0] == found[1]);
        CHECK(std::ranges::is_permutation(found[0], near));
    }
}

}  // namespace
}  // namespace nacre::test
