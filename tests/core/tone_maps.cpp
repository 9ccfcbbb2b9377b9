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

TEST_CASE("AgX follows the published fit of its curve, and fades a bright colour to white") {
    // Wrensch 2023, "Minimal AgX Implementation".
    for (const double x : {0.2, 0.4, 0.606, 0.8, 0.95}) {
        const double fit = ((((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x) - 0.00232;
        CHECK(std::abs(mapped("agx", {static_cast<float>(0.18 * std::exp2(16.5 * x - 10))})[0][1] - fit) < 0.01);
    }
    CHECK(mapped("agx", {{400, 0, 0}})[0].smallest() > 0.95);
}

/// Its reference space has red and blue swapped, so that a view which skips the source's conversion shows.
std::string view_in(const Folder& folder) {
    return "ocio:config=" + folder
                                .write("config.ocio", R"(ocio_profile_version: 2
roles: {default: swapped, scene_linear: swapped}
displays:
  monitor:
    - !<View> {name: Root, colorspace: root}
colorspaces:
  - !<ColorSpace> {name: swapped}
  - !<ColorSpace>
    name: lin_rec709
    to_scene_reference: !<MatrixTransform> {matrix: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]}
  - !<ColorSpace>
    name: root
    from_scene_reference: !<ExponentTransform> {value: [0.5, 0.5, 0.5, 1]}
)")
                                .string();
}

TEST_CASE("an OpenColorIO view starts from linear sRGB, and a wrong name gets the right ones") {
    const Folder folder;
    const Spectrum shown = mapped(view_in(folder) + ":view=root:exposure=1", {0, {0.02f, 0.08f, 0.32f}})[1];
    CHECK(shown[0] == near(0.8, 1e-3));
    CHECK(shown[2] == near(0.2, 1e-3));
    CHECK(mentions(refusal([&] { mapped(view_in(folder) + ":view=Film", {1}); }), "has 'Root'"));
    CHECK(mentions(refusal([&] { mapped("ocio:config=missing.ocio", {1}); }), "missing.ocio"));
}

TEST_CASE("a black image or a NaN pixel upsets no tone map") {
    const Folder folder;
    for (const Plugin* plugin : plugins_of_kind(ToneMap::kind)) {
        const std::string name = plugin->name == "ocio" ? view_in(folder) : std::string(plugin->name);
        CAPTURE(name);
        CHECK(mapped(name, {0, 0})[0].largest() < 0.03);
        CHECK(mapped(name, {0.5f, NAN, 0.2f}) == mapped(name, {0.5f, 0, 0.2f}));
    }
}

}  // namespace
}  // namespace nacre::test
