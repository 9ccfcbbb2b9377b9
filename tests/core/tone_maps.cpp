#include "app/job/scene_options.h"
#include "core/film/tone_map.h"
#include "core/scene/builder.h"
#include "core/scene/registry.h"
#include "io/file_assets.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

std::vector<Spectrum> mapped(const std::string& spec, const std::vector<Spectrum>& pixels) {
    FileAssets assets({});
    Diagnostics diagnostics([](const std::string&) {});
    Builder builder(assets, diagnostics);
    return builder.build<ToneMap>(*parse_plugin_spec("tonemap", spec, {}))
        .apply({static_cast<int>(pixels.size()), 1, pixels})
        .pixels;
}

TEST_CASE("tone maps give their published values") {
    CHECK(mapped("srgb", {0.18f})[0][0] == near(0.46135, 1e-4));
    CHECK(mapped("srgb:exposure=1", {0.09f})[0][0] == near(0.46135, 1e-4));
    CHECK(mapped("clamp", {100.9f / 255})[0][0] * 255 == near(100, 1e-6));
    // The log average of 1 and 4 is 2, so they are scaled to 0.25 and 1.
    const std::vector<Spectrum> photographic = mapped("reinhard:key=0.5:burn=0:gamma=1", {1, 4});
    CHECK(photographic[0][0] == near(0.2, 0.02));
    CHECK(photographic[1][0] == near(0.5, 0.01));
    CHECK(mapped("reinhard:key=0.5:burn=50", {1, 2, 4})[1][0] == near(1, 0.005));
    CHECK(mapped("aces", {1 / 0.6f})[0][0] == near(1.055 * std::pow(2.54 / 3.16, 1 / 2.4) - 0.055, 1e-4));
}

TEST_CASE("a black image or a NaN pixel upsets no tone map") {
    for (const Plugin* plugin : plugins_of_kind(ToneMap::kind)) {
        const std::string name(plugin->name);
        CAPTURE(name);
        CHECK(mapped(name, {0, 0})[0].largest() < 0.03);
        CHECK(mapped(name, {0.5f, NAN, 0.2f}) == mapped(name, {0.5f, 0, 0.2f}));
    }
}

}  // namespace
}  // namespace nacre::test
