// What public scenes hold beside the plain spellings.

#include <fmt/ranges.h>

#include "app/job/display.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

const std::string view = camera({0, 0, 1}, {});

std::string card(const std::string& reflectance) {
    return white_sky + shape("rectangle", "", bsdf("diffuse", reflectance));
}

std::string named(const std::string& tag, const std::string& name, const std::string& value) {
    return fmt::format(R"(<{} name="{}" value="{}"/>)", tag, name, value);
}

std::string object(const std::string& tag, const std::string& type, const std::string& contents,
                   const std::string& name = "") {
    return fmt::format(R"(<{0} type="{1}" name="{2}">{3}</{0}>)", tag, type, name, contents);
}

TEST_CASE("each of Mitsuba's other spellings gives the colour that it means") {
    const Folder folder;
    write_image(folder / "half$1.exr", {1, 1, {0.5f}});
    folder.write("parts/inner.xml", R"(<scene version="3.0.0"><path value="maps"/></scene>)");
    folder.write("maps/grey.ppm", "P3 1 1 255 51 51 51\n");
    const std::string half = named("string", "filename", R"(half\$1.exr)");
    const auto sky = [](const std::string& type, const std::string& contents) {
        return object("emitter", "constant", object("spectrum", type, contents, "radiance"));
    };
    struct Case {
        std::string version;
        std::string elements;
        double red;
    };
    const std::vector<Case> cases{
        {"0.6.0", card(R"(<rgb name="reflectance" value="#cc6633" intent="reflectance"/>)"), 0.8},
        {"3.0.0", card(object("spectrum", "bitmap", half, "reflectance")), 0.5},
        {"3.0.0", card(object("spectrum", "srgb", named("rgb", "color", ".3, .2, .1"), "reflectance")), 0.3},
        {"3.0.0", sky("uniform", named("float", "value", "2")), 2},
        {"3.0.0", sky("d65", named("float", "scale", "2") + named("rgb", "color", ".3, .2, .1")), 0.6},
        {"3.0.0",
         shape("rectangle", "", "") +
             object("emitter", "directional",
                    named("vector", "direction", "0, 0, -1") +
                        object("texture", "rawconstant", named("float", "value", "2"), "irradiance")),
         1 / pi},
        {"0.6.0", card(object("texture", "bitmap", half + named("float", "gamma", "2"), "reflectance")), 0.25},
        {"0.6.0",
         R"(<include filename="parts/inner.xml"/>)" +
             card(object("texture", "bitmap", named("string", "filename", "grey.ppm") + named("float", "gamma", "1"),
                         "reflectance")),
         0.2},
        {"0.6.0",
         card(object("texture", "scale", object("texture", "bitmap", half) + named("float", "scale", ".5"),
                     "reflectance")),
         0.25},
        {"0.6.0", object("emitter", "envmap", half + named("float", "gamma", "2") + named("boolean", "cache", "false")),
         0.25},
        {"0.6.0", white_sky + object("integrator", "sppm", named("integer", "maxPasses", "9")), 1},
        {"3.0.0",
         white_sky + named("boolean", "embree_use_robust_intersections", "true") +
             object("integrator", "path", named("float", "timeout", "9")),
         1}};
    for (const auto& [version, elements, red] : cases) {
        CAPTURE(elements);
        const auto file =
            folder.write("scene.xml", fmt::format(R"(<scene version="{}">{}{}</scene>)", version, view, elements));
        CHECK(centre_of(render_file(file, {}, 256))[0] == near(red, 0.01));
    }
}

TEST_CASE("a film's gamma is that of its 8-bit images") {
    TestScene test(
        white_sky +
        replaced(view, "</film>", named("float", "gamma", "2") + named("boolean", "compensate", "true") + "</film>"));
    CHECK(Display(test.loaded().tone_map()).apply({1, 1, {0.25f}}).at(0, 0)[0] == near(0.5, 1e-6));
}

TEST_CASE("principled takes values above 1 where they have a meaning, and says where it holds them to 1") {
    const auto mirror = [](const std::string& more) {
        return view + white_sky + shape("rectangle", "", bsdf("principled:base_color=0:roughness=0:" + more));
    };
    CHECK(brightness(mirror("specular=5"), "mis", 64) == near(0.08 * 5, 0.01));
    CHECK(mentions(TestScene(mirror("metallic=1.2")).warnings().at(0), "'metallic' is taken as 1"));
}

TEST_CASE("--lenient goes on without a fork's own integrator, parameters and elements, and the image says so") {
    for (const std::string& extra :
         {object("integrator", "guided_path", named("integer", "max_depth", "1") + named("float", "budget", "3")),
          object("integrator", "denoised", object("integrator", "path", "")), named("float", "fork", "1"),
          bsdf("diffuse:fork=1"), std::string("<cache><grid/></cache>")}) {
        CAPTURE(extra);
        CHECK(mentions(refusal([&] { TestScene(view + card("") + extra); }), "--lenient"));
        const TestScene test(view + card("") + extra, {.lenient = true});
        CHECK(mentions(test.warnings().at(0), "scene.xml:"));
        CHECK(mean_of(test.render(64).picture()) == near(mentions(extra, "max_depth") ? 0 : 0.5, 0.01));
    }
    CHECK(mentions(refusal([] { TestScene(view, {.integrator = "miss", .lenient = true}); }), "did you mean 'mis'"));
    const RenderFolder folder;
    folder.edit("scene.xml", "</scene>", "<fork/></scene>");
    folder.succeed("render scene.xml --spp 1 --lenient");
    folder.succeed("resume scene.checkpoint.exr --spp 2");
    CHECK(read_metadata(folder / "scene.exr").contains("nacre:lenient"));
}

TEST_CASE("all missing files are reported in one run") {
    const std::string files = object("shape", "ply", named("string", "filename", "a.ply")) +
                              object("emitter", "envmap", named("string", "filename", "b.exr"));
    const std::string message = refusal([&] { TestScene(view + files); });
    CHECK((mentions(message, "'a.ply'") && mentions(message, "'b.exr'")));
    CHECK(mentions(refusal([&] {
                       TestScene(view + R"(<include filename="c.xml"/>)" + files +
                                 card(R"(<spectrum name="reflectance" filename="d.spd"/>)"));
                   }),
                   "4 files are missing"));
}

TEST_CASE("a second root element, and definitions that keep doubling, are refused") {
    const Folder folder;
    folder.write("two.xml", "<shape version=\"3.0.0\" type=\"cube\"/>\n<shape type=\"disk\"/>");
    CHECK(mentions(refusal([&] { TestScene(view + R"(<include filename="two.xml"/>)", {}, folder); }),
                   "two.xml:2: <shape> follows the root"));
    std::string doubling = named("default", "a0_", "x");
    for (int level = 1; level <= 40; ++level)
        doubling += named("default", fmt::format("a{}_", level), fmt::format("$a{0}_$a{0}_", level - 1));
    CHECK(mentions(refusal([&] { TestScene(view + doubling); }), "16 MB"));
}

TEST_CASE("a fault's line is right in any encoding, and with any ends of lines") {
    for (const std::u16string end : {u"\n", u"\r\n", u"\r"}) {
        // The first of these letters holds the byte of a line feed, and each is longer in UTF-8.
        const std::u16string text = u"\uFEFF<scene version='3.0.0'><!-- \u4E0A" + std::u16string(60, u'\u4E2D') +
                                    u" -->" + end + end + u"<a/>" + end + end + u"</scene>";
        const std::string wide(reinterpret_cast<const char*>(text.data()), 2 * text.size());
        CHECK(mentions(refusal([&] { render_text(wide); }), "scene:3: "));
    }
    CHECK(mentions(refusal([] { render_text("<scene version='3.0.0'>\r\r<a/>\r</scene>"); }), "scene:3: "));
}

TEST_CASE("anisotropy with no texture coordinates and a mask's solid shadow get a warning") {
    const auto warnings_of = [](const std::string& elements) {
        return fmt::format("{}", fmt::join(TestScene(view + elements).warnings(), ""));
    };
    const std::string bare = named("string", "positions", "0 0 0 1 0 0 0 1 0") + named("string", "triangles", "0 1 2");
    CHECK(mentions(warnings_of(white_sky + shape("mesh", "", bare + bsdf("ggx:alpha_u=0.1:alpha_v=0.4"))),
                   "no texture coordinates"));
    CHECK(warnings_of(white_sky + shape("mesh", "", bare + bsdf("ggx")) + shape("cube", "", bsdf("ggx:alpha_u=0.1")))
              .empty());
    const std::string leaf = shape("rectangle", "", bsdf("mask", bsdf("diffuse")));
    CHECK(mentions(warnings_of(leaf + R"(<emitter type="point"/>)"), "solid shadow"));
    CHECK(warnings_of(leaf + R"(<emitter type="point"/><integrator type="volpath"/>)").empty());
    CHECK(warnings_of(leaf + white_sky).empty());
}

}  // namespace
}  // namespace nacre::test
