// However a render is stopped, it ends with the same bits.

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/scene/registry.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// Kills a render at seeded moments, from its start-up to several checkpoints in.
void survives_kills(int kills, double interval, const std::string& options = "") {
    const RenderFolder folder;
    folder.start(options);
    const double before =
        require_checkpoint(folder / RenderFolder::checkpoint_name, [](const std::string&) {}).film.mean_samples();
    Rng rng(11);
    for (int kill = 0; kill < kills; ++kill) {
        const std::string command =
            kill % 2 == 0 ? "resume scene.checkpoint.exr" : "render scene.xml --resume --spp 1e9 " + options;
        Program program(folder.path(), words(fmt::format("{} --checkpoint-every {} --threads {}", command, interval,
                                                         1 + rng.bits() % 7)));
        if (kill % 4 != 0) program.await("resuming");
        std::this_thread::sleep_for(std::chrono::duration<double>(3 * interval * rng.uniform()));
        program.signal(SIGKILL);
        const Result result = program.finish();
        INFO(result.messages);
        REQUIRE(result.status == 128 + SIGKILL);
    }
    CHECK(require_checkpoint(folder / RenderFolder::checkpoint_name, [](const std::string&) {}).film.mean_samples() >
          before);
    CHECK(ends_as_if_unbroken(folder, options));
}

TEST_CASE("a render that is killed 20 times ends with the pixels of an unbroken one") { survives_kills(20, 0.05); }

TEST_CASE("a render that shares paths and is killed 200 times does too" * doctest::skip()) {
    survives_kills(200, 0.2, "--integrator guided:reuse=16");
}

TEST_CASE("every integrator and sampler resumes to the bit") {
    std::vector<std::string> choices{"--sampler independent", "--sampler stratified:strata=9"};
    for (const Plugin* plugin : plugins_of_kind("integrator")) {
        if (!plugin->traits.stochastic) choices.push_back("--integrator " + std::string(plugin->name));
    }
    for (const std::string& options : choices) {
        CAPTURE(options);
        const RenderFolder folder;
        folder.succeed("render scene.xml --spp 5 " + options);
        CHECK(ends_as_if_unbroken(folder, options));
    }
}

TEST_CASE("64 samples extended to 256 are 256 samples, and so are those of a render stopped by its time") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 64");
    folder.succeed("resume scene.checkpoint.exr --spp 256");
    folder.succeed("render scene.xml --spp 256 -o whole.exr");
    CHECK((folder.picture().pixels == folder.picture("whole.exr").pixels));

    folder.succeed("render scene.xml --time 0.2s");
    const Checkpoint timed = folder.checkpoint();
    // Time counts across resumes, so none is left.
    folder.succeed("resume scene.checkpoint.exr --time 0.2s");
    CHECK((folder.checkpoint().film == timed.film));
    CHECK(ends_as_if_unbroken(folder));
}

TEST_CASE("a render to a noise ends the same after a stop") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --noise 0.02 --spp 40");
    folder.succeed("resume scene.checkpoint.exr --noise 0.02");
    folder.succeed("render scene.xml --noise 0.02 -o whole.exr");
    CHECK((folder.picture().pixels == folder.picture("whole.exr").pixels));
    CHECK(mentions(read_metadata(folder / "scene.exr")["nacre:biased_by"], "noise"));
}

TEST_CASE("SIGINT, SIGTERM and SIGHUP save and exit with 75") {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        const RenderFolder folder;
        const auto program = folder.start();
        program->signal(number);
        const Result result = program->finish();
        CHECK(result.status == 75);
        CHECK(mentions(result.messages, "nacre resume scene.checkpoint.exr"));
        CHECK(!folder.checkpoint().header.finished);
        // The checkpoint is a picture too.
        CHECK((folder.picture(RenderFolder::checkpoint_name).pixels == folder.picture().pixels));
        CHECK(ends_as_if_unbroken(folder));
    }
}

TEST_CASE("SIGUSR1 saves and goes on") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 1");
    Program program(folder.path(), words("resume scene.checkpoint.exr --spp 1e9 --checkpoint-every 9h"));
    program.await("resuming");
    program.signal(SIGUSR1);
    wait_until([&] { return std::filesystem::exists(folder / RenderFolder::previous_name); });
    program.signal(SIGTERM);
    CHECK(program.finish().status == 75);
}

TEST_CASE("a reader that stalls holds up neither saves nor a stop") {
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    const std::string filling(fcntl(ends[1], F_GETPIPE_SZ), ' ');
    REQUIRE(write(ends[1], filling.data(), filling.size()) > 0);
    const RenderFolder folder;
    const auto program = folder.start("--watch", [&] { dup2(ends[1], STDERR_FILENO); });
    program->signal(SIGTERM);
    CHECK(program->finish().status == 75);
    for (const int end : ends) close(end);
}

TEST_CASE("a closed pipe or terminal ends nothing") {
    const RenderFolder folder;
    Program piped(folder.path(), words("render scene.xml --spp 8"), [] {
        std::array<int, 2> ends{};
        if (pipe(ends.data()) == 0) dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
    });
    CHECK(piped.finish().status == 0);

    const RenderFolder other;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    REQUIRE((terminal >= 0 && unlockpt(terminal) == 0));
    const std::string name = ptsname(terminal);
    const auto program = other.start("", [&] {
        setsid();
        dup2(open(name.c_str(), O_RDWR), STDERR_FILENO);
    });
    close(terminal);
    // A render that stops saves twice at most.
    for (int save = 0; save < 4; ++save) {
        const auto written = std::filesystem::last_write_time(other / "scene.exr");
        wait_until([&] { return std::filesystem::last_write_time(other / "scene.exr") != written; });
    }
    program->signal(SIGTERM);
    CHECK(program->finish().status == 75);
}

}  // namespace
}  // namespace nacre::test
