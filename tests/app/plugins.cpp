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

TEST_CASE("docs/reference.md is what `nacre reference` prints") {
    CHECK((MappedFile(project_file("docs/reference.md")).bytes() == reference_page()));
}

}  // namespace
}  // namespace nacre::test
