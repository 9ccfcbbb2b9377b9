#include <fmt/format.h>

#include "core/schedule/shard.h"
#include "core/text/words.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

TEST_CASE("shards deal out every sample index once") {
    for (const uint32_t count : {1u, 3u, 4u, 17u}) {
        for (const uint32_t samples : {2u, 100u, 1024u}) {
            std::vector<int> taken(samples);
            for (uint32_t index = 0; index < count; ++index) {
                const Shard shard{index, count};
                for (uint32_t own = 0; own < shard.share_of(samples); ++own) ++taken.at(shard.sample_index(own));
            }
            CHECK(std::ranges::count(taken, 1) == samples);
        }
    }
}

TEST_CASE("four merged shards equal one run") {
    for (const int samples : {3, 100, 256}) {
        const RenderFolder folder;
        for (int shard = 0; shard < 4; ++shard)
            folder.succeed(
                fmt::format("render scene.xml --spp {} --shard {}/4 --checkpoint {}.exr", samples, shard, shard));
        folder.succeed(fmt::format("render scene.xml --spp {}", samples));
        folder.succeed("merge 2.exr 0.exr 3.exr 1.exr --strict --aov albedo -o merged.exr");
        const Picture whole = folder.picture();
        const Picture merged = folder.picture("merged.exr");
        float worst = 0;
        for (size_t i = 0; i < whole.pixels.size(); ++i) {
            const Spectrum error = (merged.pixels[i] - whole.pixels[i]) / (whole.pixels[i] + 1e-9f);
            worst = std::max(worst, max(error, -error).largest());
        }
        CHECK(worst < 1e-6);
    }
}

TEST_CASE("a merge refuses duplicates and strangers, and names what is missing") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 10 --shard 0/5 --checkpoint a.exr");
    folder.succeed("render scene.xml --spp 10 --shard 2/5 --checkpoint b.exr");
    folder.succeed("render scene.xml --spp 10 --shard 1/5 --checkpoint seeded.exr --seed 9");
    folder.succeed("render scene.xml --spp 10 --shard 1/2 --checkpoint half.exr");
    folder.write("copy.exr", folder.read("a.exr"));
    const std::vector<std::pair<std::string, std::string>> refused{
        {"copy.exr", "count twice"},      {"seeded.exr", "seed"},        {"half.exr", "one of 2 shards"},
        {"wall.png", "not a checkpoint"}, {"b.exr --strict", "missing"}, {"b.exr -o b.exr", "it is a checkpoint"}};
    for (const auto& [other, cause] : refused) {
        const Result result = run(folder, "merge -o merged.exr a.exr " + other);
        INFO(result.messages);
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, cause));
        CHECK(!std::filesystem::exists(folder / "merged.exr"));
    }
    CHECK(mentions(folder.succeed("merge a.exr b.exr -o merged.exr").messages,
                   "missing, so the picture is noisier: 1, 3 to 4"));
    CHECK(read_metadata(folder / "merged.exr")["nacre:spp"] == "4");
}

TEST_CASE("submit's scripts render and merge, and the names in them stay text") {
    const RenderFolder folder;
    const std::string name = "it's $(touch x) `touch x` {0} %j";
    const Result result =
        Program(folder.path(), {"submit", "scene.xml", "--shards", "2", "--spp", "6", "--max-depth", "-1", "--set",
                                "ball.radius=0.5", "-o", name + ".exr", "--dry-run", "--", "-t", "5"})
            .finish();
    REQUIRE(result.status == 0);
    CHECK(!std::filesystem::exists(folder / (name + ".shards")));

    const size_t second = result.output.rfind("#!/bin/bash");
    std::filesystem::create_directory(folder / (name + ".shards"));
    const std::string render = shell_word(folder.write("render.sh", result.output.substr(0, second)).string());
    const std::string merge = shell_word(folder.write("merge.sh", result.output.substr(second)).string());
    const std::string steps = fmt::format(
        "exec 2>/dev/null; export SLURM_CPUS_ON_NODE=1; SLURM_ARRAY_TASK_ID=0 bash {0} && SLURM_ARRAY_TASK_ID=1 bash "
        "{0} && bash {1}",
        render, merge);
    REQUIRE(std::system(steps.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    folder.succeed("render scene.xml --spp 6 --set ball.radius=0.5");
    CHECK(mean_of(folder.picture(name + ".exr")) == near(mean_of(folder.picture()), 1e-6));
    CHECK(!std::filesystem::exists(folder / "x"));

    CHECK(mentions(
        Program(folder.path(), {"submit", "scene.xml", "--shards", "2", "-o", name + ".exr"}).finish().messages,
        "has changed"));
}

}  // namespace
}  // namespace nacre::test
