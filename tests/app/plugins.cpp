#include "app/reference.h"
#include "core/scene/registry.h"
#include "io/files.h"
#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// A folder with a lit floor in scene.xml, and copies of the plugins.
struct PluginFolder : Folder {
    PluginFolder() {
        write("scene.xml", R"(<scene version="3.0.0"><emitter type="lamp"/>)" + camera({1, 0, 1}, {}) +
                               shape("rectangle", "", bsdf("velvet")) + "</scene>");
        for (const std::string name : {"velvet", "lamp", "silhouette"}) {
            write("plugins/" + name + ".so",
                  MappedFile(std::filesystem::path(NACRE_PLUGINS) / ("lib" + name + ".so")).bytes());
        }
    }

    double brightness(const std::string& name) const { return mean_of(decode(read_image(*this / name))); }
};

const std::string with_plugins = " --plugin plugins/velvet.so --plugin plugins/lamp.so";

TEST_CASE("an outside BSDF, light and integrator load and render") {
    const PluginFolder folder;
    // The half vector is 22.5 degrees from the normal, and the lamp 2 above the floor.
    const double f = 4 * sqr(std::sin(radians(22.5))) / (2 * pi) / 4;
    CHECK(std::stod(run(folder, "bsdf eval velvet --wi 0,0,1 --wo 1,0,1" + with_plugins).output) == near(f, 1e-5));
    CHECK(run(folder, "render scene.xml" + with_plugins).status == 0);
    CHECK(folder.brightness("scene.exr") == near(f / 4, 1e-3));

    Program on_path(folder.path(), words("render scene.xml --integrator silhouette"),
                    [] { setenv("NACRE_PLUGIN_PATH", "plugins", 1); });
    CHECK(on_path.finish().status == 0);
    CHECK(folder.brightness("scene.exr") == 1);
    // Merging loads no plugin, so the checkpoint must have kept what this one declares.
    REQUIRE(run(folder, "merge scene.checkpoint.exr -o merged.exr").status == 0);
    for (const char* image : {"scene.exr", "merged.exr"}) CHECK(mentions(folder.read(image), "showing only outlines"));
    CHECK(mentions(run(folder, "render scene.xml").messages, "unknown"));
}

TEST_CASE("a resumed render loads its plugins, and refuses a changed one unless it is told to accept it") {
    const PluginFolder folder;
    REQUIRE(run(folder, "render scene.xml --spp 4" + with_plugins).status == 0);
    CHECK(run(folder, "resume scene.checkpoint.exr --spp 8").status == 0);
    folder.write("plugins/lamp.so", folder.read("plugins/lamp.so") + "changed");
    const Result refused = run(folder, "resume scene.checkpoint.exr --spp 16");
    CHECK(refused.status == 2);
    CHECK(mentions(refused.messages, "the plugin for emitter 'lamp' has changed"));
    CHECK(mentions(refused.messages, "--accept-changed-plugins"));
    CHECK(run(folder, "merge scene.checkpoint.exr -o m.exr --aov albedo").status == 2);
    CHECK(run(folder, "merge scene.checkpoint.exr -o m.exr --aov albedo --accept-changed-plugins").status == 0);
    const Result accepted = run(folder, "resume scene.checkpoint.exr --spp 16 --accept-changed-plugins");
    CHECK(accepted.status == 0);
    CHECK(mentions(accepted.messages, "the plugin for emitter 'lamp' has been built again"));
}

TEST_CASE("a plugin for another interface, or a file that is none, is refused") {
    const PluginFolder folder;
    const std::string whole = folder.read("plugins/velvet.so");
    std::string other = whole;
    const std::string marker = interface_marker.data();
    other[other.find(marker) + marker.size() - 2] = '0';
    const std::vector<std::pair<std::string, std::string>> cases{{other, "built for plugin interface 0"},
                                                                 {"text", "not a Nacre plugin"},
                                                                 {whole.substr(0, whole.size() - 9), "cut short"}};
    for (const auto& [bytes, cause] : cases) {
        folder.write("bad.so", bytes);
        const Result result = run(folder, "bsdf list --plugin bad.so");
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, "bad.so: "));
        CHECK(mentions(result.messages, cause));
    }
}

TEST_CASE("a step's own random numbers are unbiased, and resume to the bit") {
    const Folder folder;
    std::filesystem::copy_file(NACRE_PLUGINS "/libresearcher.so", folder / "r.so");
    folder.write("a.xml", R"(<scene version="3.0.0">)" + white_sky + camera({0, 0, 1}, {}) +
                              shape("rectangle", "", bsdf("diffuse")) + "</scene>");
    const std::string render = "render a.xml --plugin r.so --integrator gambler ";
    REQUIRE(run(folder, render + "--spp 4096 -o whole.exr").status == 0);
    REQUIRE(run(folder, render + "--spp 100 -o parts.exr").status == 0);
    REQUIRE(run(folder, "resume parts.checkpoint.exr --spp 4096").status == 0);
    const Picture whole = decode(read_image(folder / "whole.exr"));
    CHECK(mean_of(whole) == near(0.5, 0.01));
    CHECK(whole.pixels[0] != whole.pixels[1]);
    CHECK(whole.pixels == decode(read_image(folder / "parts.exr")).pixels);
}

TEST_CASE("a footprint is the patch that a pixel covers") {
    // The square spans 2 units in each unit of uv, and is seen at 60 degrees by a camera that is 0.8 units wide.
    const TestScene slanted(camera({0, -std::sqrt(3.0), 1}, {}, 0.8) + shape("rectangle", "", ""));
    const auto footprint_in = [](const Scene& scene) {
        const Surface surface{{{}, {0, 0, 1}}, {0, 0, 1}, {0.5f, 0.5f}, {2, 0, 0}, {0, 2, 0}};
        return filtering::PixelCone(scene.camera()).footprint_at(surface);
    };
    const filtering::Footprint patch = footprint_in(slanted.scene());
    CHECK(patch.width == near(0.1, 1e-4));
    CHECK(std::abs(patch.minor_axis.x) == near(0.05, 1e-4));
    CHECK(std::abs(patch.major_axis.y) == near(0.1, 1e-4));
    const TestScene perspective(R"(<sensor type="perspective"><float name="fov" value="90"/>
        <transform name="to_world"><translate z="-5"/></transform></sensor>)",
                                {.size = "100x50"});
    CHECK(footprint_in(perspective.scene()).width == near(0.1, 1e-3));
}

TEST_CASE("glints sparkle where a pixel covers few flakes, and keep their mean") {
    const Folder folder;
    std::filesystem::copy_file(NACRE_PLUGINS "/libglints.so", folder / "g.so");
    const auto render = [&](const std::string& flakes) {
        folder.write(
            "a.xml",
            R"(<scene version="3.0.0"><emitter type="directional"><vector name="direction" value="0,0,-1"/></emitter>)" +
                camera({0, 0, 1}, {}, 1) + shape("rectangle", "", bsdf("glints:flakes=" + flakes)) + "</scene>");
        REQUIRE(run(folder, "render a.xml --plugin g.so --size 128x128 --spp 4").status == 0);
        return decode(read_image(folder / "a.exr"));
    };
    const auto brightest = [](const Picture& picture) {
        return std::ranges::max(picture.pixels, {}, &Spectrum::mean).mean();
    };
    const double smooth = 0.9 * 14 / (2 * pi) / 4;
    CHECK(brightest(render("1e12")) == near(smooth, 1e-3));
    const Picture sparse = render("3e5");
    CHECK(brightest(sparse) > 3 * smooth);
    CHECK(mean_of(sparse) == near(smooth, 0.15));
}

TEST_CASE("every built-in BSDF has a formula, and an example that renders to the ball that the reference shows") {
    const Folder folder;
    const std::filesystem::path here = std::filesystem::current_path();
    std::filesystem::current_path(project_file(""));
    Console console(true);
    write_reference_balls(folder.path(), 16, console);
    std::filesystem::current_path(here);
    for (const Plugin* plugin : plugins_of_kind("bsdf")) {
        if (!plugin->library.empty()) continue;
        const std::string file = std::string(plugin->name) + ".jpg";
        CAPTURE(file);
        CHECK(mean_of(decode(read_image(folder / file))) ==
              near(mean_of(decode(read_image(project_file("docs/balls/" + file)))), 0.1));
    }
}

TEST_CASE("the shell is offered commands, options and plugins") {
    const Folder folder;
    CHECK(mentions(run(folder, "complete -- re").output, "\nrelight\n"));
    CHECK(mentions(run(folder, "complete -- bsdf fit --").output, "--free\n"));
    CHECK(mentions(run(folder, "complete -- render a.xml --tonemap a").output, "agx\n"));
    CHECK(run(folder, "complete -- render sce").output.empty());
}

TEST_CASE("docs/reference.md is what `nacre reference` prints") {
    CHECK((MappedFile(project_file("docs/reference.md")).bytes() == reference_page()));
}

}  // namespace
}  // namespace nacre::test
