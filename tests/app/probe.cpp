#include "app/inspect/probe.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text/words.h"
#include "tests/support/long_render.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

using nlohmann::json;

TEST_CASE("a probe's samples are the render's") {
    const RenderFolder folder;
    for (const char* integrator : {"mis", "whitted", "guided", "sppm:photon_count=500"}) {
        folder.succeed(std::string("render scene.xml --spp 16 --seed 4 --integrator ") + integrator);
        const json pixel = json::parse(folder.succeed("probe scene.checkpoint.exr 25 20 --samples 16 --json").output);
        double sum = 0;
        for (const json& path : pixel["paths"]) sum += path["value"][1].get<double>();
        // A sample of `guided` may be the mean of several paths.
        CHECK(sum / pixel["paths"].size() == near(folder.picture().at(25, 20)[1], 1e-6));
        CHECK(pixel["paths"][0]["vertices"][0]["object"] == "ball (sphere)");
    }
    CHECK(mentions(folder.succeed("probe scene.xml 25 20").output, "dielectric (scene.xml:7)"));
    CHECK(mentions(run(folder, "probe scene.xml 50 0").messages, "outside the picture"));
}

TEST_CASE("a probe gives each vertex's distance, lobe, density and throughput") {
    TestScene test(
        R"(<sensor type="perspective"><float name="fov" value="90"/></sensor>)" + white_sky +
        shape("rectangle", R"(<scale x="9" y="9" z="-1"/><translate z="3"/>)", bsdf("diffuse:reflectance=0.75")));
    const json path = json::parse(probe_json(test.loaded(), {0, 288}))["paths"][0];
    REQUIRE(path["vertices"].size() == 2);
    const json& wall = path["vertices"][0];
    const json& sky = path["vertices"][1];
    CHECK(path["focus_distance"].get<double>() == near(3, 1e-5));
    CHECK(wall["distance"].get<double>() == near(3 * std::numbers::sqrt2, 0.005));
    CHECK(wall["lobe"] == "diffuse reflection");
    CHECK(wall["pdf"].get<double>() == near(-sky["direction"][2].get<double>() / pi, 1e-4));
    CHECK(sky["throughput"][0].get<double>() == near(0.75, 1e-5));
    CHECK(sky["object"].is_null());
}

TEST_CASE("the command in a NaN warning replays that sample") {
    const RenderFolder folder;
    folder.write("faulty.so", MappedFile(NACRE_PLUGINS "/libsilhouette.so").bytes());
    for (const std::string keeping : {"", " --no-checkpoint"}) {
        const std::string messages =
            folder
                .succeed("render scene.xml --spp 8 --plugin faulty.so --integrator silhouette:spoiled=0.001 --quiet" +
                         keeping)
                .messages;
        const size_t start = messages.find("probe ");
        // The folder's name has spaces, so the shell reads the command.
        const std::string command =
            fmt::format("cd {} && {} {} >replay", shell_word(folder.path().string()), shell_word(NACRE_PROGRAM),
                        messages.substr(start, messages.find('\n', start) - start));
        REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
        CHECK(mentions(folder.read("replay"), "value nan,nan,nan"));
    }
}

TEST_CASE("info counts a scene's parts") {
    const json facts = json::parse(RenderFolder().succeed("info scene.xml --json").output);
    CHECK(facts["triangles"] == 1);
    CHECK(facts["lights"] == 2);
    CHECK(facts["shape"]["sphere"] == 2);
}

}  // namespace
}  // namespace nacre::test
