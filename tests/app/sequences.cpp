#include <csignal>
#include <thread>

#include "app/job/loaded_scene.h"
#include "app/job/sequence.h"
#include "core/sampling/rng.h"
#include "core/schedule/stopwatch.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

struct Turntable : RenderFolder {
    Turntable() {
        std::filesystem::create_directory(*this / "data");
        write("data/figure.ply", MappedFile(project_file("scenes/data/figure.ply")).bytes());
        write("scene.xml", MappedFile(project_file("scenes/turntable.xml")).bytes());
    }
};

TEST_CASE("a turntable that is killed at random ends with the frames of an unbroken one") {
    const Turntable folder;
    const auto command = [](const std::string& name) {
        return fmt::format(
            "render scene.xml --frames 0..11 --size 48x36 --spp 96 --checkpoint-every 0.01s --tonemap reinhard -o "
            "{0}.##.exr -o {0}.##.png",
            name);
    };
    const Stopwatch unbroken;
    folder.succeed(command("whole"));
    const double seconds = unbroken.seconds();
    Rng rng(21);
    int kills = 0;
    for (int status = -1; status != 0; ++kills) {
        Program program(folder.path(), words(command("broken")));
        std::this_thread::sleep_for(
            std::chrono::duration<double>(seconds * (0.1 + 0.03 * kills) * (0.5 + rng.uniform())));
        program.signal(SIGKILL);
        status = program.finish().status;
        REQUIRE((status == 0 || status == 128 + SIGKILL));
    }
    CHECK(kills > 2);
    for (int frame = 0; frame < 12; ++frame) {
        for (const char* format : {"exr", "png"})
            CHECK(folder.picture(fmt::format("broken.{:02}.{}", frame, format)).pixels ==
                  folder.picture(fmt::format("whole.{:02}.{}", frame, format)).pixels);
    }
    CHECK(folder.picture("whole.00.exr").pixels != folder.picture("whole.01.exr").pixels);
}

TEST_CASE("finished frames are left alone, unless the scene has changed or an image is gone") {
    const Turntable folder;
    const std::string command = "render scene.xml --frames 2..6:2 --size 16x12 --spp 4 -o turn.png";
    folder.succeed(command);
    const auto written = std::filesystem::last_write_time(folder / "turn.0002.png");
    std::filesystem::remove(folder / "turn.0004.png");
    // An image counts as final once it is newer than its checkpoint.
    std::filesystem::last_write_time(folder / "turn.0002.checkpoint.exr", written - std::chrono::seconds(1));
    CHECK(mentions(folder.succeed(command).messages, "turn.0002.png is finished already"));
    CHECK(std::filesystem::last_write_time(folder / "turn.0002.png") == written);
    CHECK(std::filesystem::exists(folder / "turn.0004.png"));
    const Picture plain = folder.picture("turn.0002.png");
    folder.succeed(command + " --aov depth --tonemap agx");
    folder.succeed(command + " --tonemap srgb");
    CHECK(folder.picture("turn.0002.png").pixels == plain.pixels);
    folder.edit("scene.xml", "34, 31", "35, 31");
    CHECK(mentions(run(folder, command).messages, "has changed"));
    folder.succeed(command + " --overwrite");
}

TEST_CASE("the exposure holds still while a lamp brightens, whichever frames a run takes") {
    const RenderFolder folder;
    folder.write("scene.xml",
                 R"(<scene version="3.0.0"><default name="frame" value="1"/>)" + camera({0, 0, 1}, {}) +
                     R"(<emitter type="constant"><rgb name="radiance" value="$frame"/></emitter></scene>)");
    for (const std::string shard : {"0", "1"})
        folder.succeed(
            "render scene.xml --frames 1..4 --spp 1 --tonemap reinhard:key=0.25:burn=0:gamma=srgb -o #.png --shard " +
            shard + "/2");
    for (int frame = 1; frame <= 4; ++frame)
        CHECK(mean_of(folder.picture(fmt::format("{}.png", frame))) == near(frame / (4.0 + frame), 0.015));
}

TEST_CASE("a sequence needs no files for the frames that it leaves out") {
    const Turntable folder;
    std::filesystem::rename(folder / "data/figure.ply", folder / "data/figure1001.ply");
    folder.edit("scene.xml", "figure.ply", "figure$frame.ply");
    for (const std::string tone_map : {"srgb", "reinhard"})
        folder.succeed("render scene.xml --frames 1001 --size 8x6 --spp 1 --tonemap " + tone_map);
    CHECK(std::filesystem::exists(folder / "scene.1001.exr"));
}

TEST_CASE("frames share a mesh that has not changed") {
    const Turntable folder;
    Console console(true);
    const std::vector<RenderJob> jobs =
        sequence::jobs_for_frames({.scene = {.file = folder / "scene.xml"}, .frames = "0..1"}, console);
    folder.write("data/figure.ply", "no mesh");
    CHECK(LoadedScene(jobs[1].scene, console.diagnostics()).scene().geometry().items().size() == 5);
    for (const char* frames : {"", "3..1", "1..", "0..5:0", "1.5", "-2..2", "0..1e9"})
        CHECK(mentions(refusal([&] { sequence::parse_frames(frames); }), "--frames"));
}

}  // namespace
}  // namespace nacre::test
