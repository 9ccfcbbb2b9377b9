// What `guided` learns. That it converges to the right picture is in agreement.cpp.

#include "app/compare/metrics.h"
#include "app/job/running_render.h"
#include "integrators/guided/pixel_rates.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// The floor of a well, which sees the sky through a small opening far above.
std::string well() {
    const std::string wall = bsdf("twosided", bsdf("diffuse"));
    return camera({0, 0, 1}, {}, 0.5) + white_sky + shape("disk", "", wall) +
           shape("cylinder", R"(<scale z="8"/>)", wall);
}

TEST_CASE("pixels get paths by the root of their variance over their cost") {
    const Window crop{3, 5, 300, 4};
    std::vector<PilotEstimate> pilots;
    for (int y = crop.y; y < crop.y + crop.height; ++y) {
        for (int x = 0; x < crop.width; ++x)
            pilots.push_back({crop.x + x, y, 1, x < 100 ? 0.0625f : 16.f, x < 200 ? 2.f : 128.f});
    }
    // The needs are as 1 : 16 : 2, and 1/2, 8 and 1 paths cost about what one each does.
    const std::vector<int16_t> doublings = allot_paths(crop, crop, pilots);
    CHECK(doublings[50] == -1);
    CHECK(doublings[150] == 3);
    CHECK(doublings[250] == 0);
}

double error_times_rays(const std::string& elements, const SceneOptions& options) {
    std::vector<Picture> pictures;
    double rays = 0;
    TestScene test(elements, options);
    for (const uint32_t replica : {1, 2}) {
        Film film{FilmState(test.scene().camera().film().layout())};
        Renderer renderer(test.scene(), test.loaded().integrator(), {.replica = replica});
        renderer.render(film, {.samples = 64});
        pictures.push_back(film.at_rest().picture());
        rays += static_cast<double>(renderer.rays());
    }
    return errors_of(pictures[0], pictures[1]).mse * rays;
}

TEST_CASE("where light is hard to find, guided errs much less than mis for the same rays") {
    CHECK(error_times_rays(well(), {.integrator = "guided", .size = "48x48"}) <
          error_times_rays(well(), {.integrator = "mis", .size = "48x48"}) / 2);
}

TEST_CASE("guided keeps its guide where a lamp in a glass bulb makes every pixel black or a firefly") {
    const std::string room = camera({0, -1, 1}, {0, 0.5, -2}, 1.5) +
                             shape("cube", R"(<scale value="2"/>)", bsdf("twosided", bsdf("diffuse:reflectance=0.7"))) +
                             shape("sphere", R"(<scale value="0.12"/><translate x="1" z="1"/>)", bsdf("dielectric")) +
                             shape("sphere", R"(<scale value="0.07"/><translate x="1" z="1"/>)", glow(1000));
    CHECK(error_times_rays(room, {.integrator = "guided:caustics=camera:reuse=1", .size = "128x128"}) <
          error_times_rays(room, {.integrator = "mis", .size = "128x128"}) / 3);
}

TEST_CASE("guided goes on to the bit across its rounds, with any threads") {
    TestScene test(well(), {.integrator = "guided", .size = "20x3"});
    const auto advance = [&](FilmState state, uint32_t samples, int threads) {
        Film film(std::move(state));
        with_threads(threads,
                     [&] { Renderer(test.scene(), test.loaded().integrator()).render(film, {.samples = samples}); });
        return film.at_rest();
    };
    const FilmState empty(test.scene().camera().film().layout());
    const FilmState early = advance(empty, 4001, 3);
    const FilmState whole = advance(empty, 4200, 1);
    CHECK(early.learned != whole.learned);
    CHECK((advance(advance(early, 4099, 2), 4200, 3) == whole));

    // The second tile stays a round behind the first, as after a stop at a noise.
    FilmState uneven = whole;
    uneven.tiles[1] = early.tiles[1];
    for (size_t i = 0; i < uneven.pixels.size(); ++i) {
        if (i % 20 >= FilmLayout::tile_size) uneven.pixels[i] = early.pixels[i];
    }
    CHECK((advance(uneven, 4200, 2) == whole));
}

}  // namespace
}  // namespace nacre::test
