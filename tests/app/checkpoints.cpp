// No mishap loses the last good state, and no change to the scene goes unnoticed.

#include <linux/capability.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>

#include <csignal>

#include "app/job/layered_image.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;

const std::string& newest = RenderFolder::checkpoint_name;
const std::string& previous = RenderFolder::previous_name;

/// Root may otherwise write anywhere.
void obey_permissions() { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); }

/// A write past the limit fails as it does on a full disk.
void limit_file_size(const Program& program, rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(program.id(), RLIMIT_FSIZE, &limit, nullptr) == 0);
}

TEST_CASE("every truncation and flipped byte of a checkpoint is noticed") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 2 --size 2x2");
    const std::string whole = folder.read(newest);
    size_t noticed = 0;
    for (size_t at = 0; at < whole.size(); ++at) {
        std::string flipped = whole;
        flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
        for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
            noticed += refusal([&] { read_checkpoint(folder.write("damaged.exr", damaged)); }).empty() ? 0 : 1;
        }
    }
    CHECK(noticed == 2 * whole.size());
}

TEST_CASE("a damaged checkpoint falls back to the one before, and says so") {
    for (const bool truncates : {true, false}) {
        const RenderFolder folder;
        folder.succeed("render scene.xml --spp 4");
        folder.succeed("resume scene.checkpoint.exr --spp 9");
        std::string bytes = folder.read(newest);
        bytes[bytes.size() / 2] ^= 1;
        folder.write(newest, truncates ? folder.read(newest).substr(0, 9000) : bytes);
        const std::string good = folder.read(previous);

        const Result result = folder.succeed("resume scene.checkpoint.exr --spp 12");
        CHECK(mentions(result.messages, "falling back to the one before"));
        CHECK(mentions(result.messages, "at 4.0 spp"));
        CHECK((folder.read(previous) == good));
        CHECK(ends_as_if_unbroken(folder));
    }
}

TEST_CASE("a full disk keeps the last good checkpoint, and the render goes on and saves again") {
    const RenderFolder folder;
    const auto program = folder.start();
    limit_file_size(*program, 100000);
    program->await("will try again");
    const std::string good = folder.read(newest);
    const double before = folder.checkpoint().film.mean_samples();
    wait_until([&] { return std::ranges::count(program->await("will try again"), '\n') >= 4; });
    CHECK((folder.read(newest) == good));

    limit_file_size(*program, RLIM_INFINITY);
    program->signal(SIGTERM);
    CHECK(program->finish().status == 75);
    CHECK(folder.checkpoint().film.mean_samples() > before);
    CHECK(ends_as_if_unbroken(folder));
}

TEST_CASE("a render that ends on a full disk waits for room") {
    const RenderFolder folder;
    Program program(folder.path(), words("render scene.xml --time 2s"), [] {
        const rlimit limit{2000, RLIM_INFINITY};
        setrlimit(RLIMIT_FSIZE, &limit);
    });
    program.await("will keep trying");
    limit_file_size(program, RLIM_INFINITY);
    CHECK(program.finish().status == 0);
    CHECK(folder.checkpoint().header.finished);
}

TEST_CASE("a folder that turns read-only loses nothing, and one that is so is reported at the start") {
    const RenderFolder folder;
    const auto program = folder.start("", obey_permissions);
    fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
    program->await("Permission denied");
    program->signal(SIGTERM);
    CHECK(program->finish().status == 1);

    for (const char* line : {"resume scene.checkpoint.exr", "render scene.xml --spp 1e9 -o other.png"}) {
        const Result refused = Program(folder.path(), words(line), obey_permissions).finish();
        CHECK(refused.status == 1);
        CHECK(mentions(refused.messages, "Permission denied"));
    }
    fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::add);
    CHECK(ends_as_if_unbroken(folder));
}

TEST_CASE("a changed scene, mesh, texture or setting is refused by name, and the checkpoint stays as it is") {
    struct Case {
        std::function<void(const RenderFolder&)> change;
        std::string options;
        std::string named;
    };
    const auto nothing = [](const RenderFolder&) {};
    const std::vector<Case> cases{
        {[](const RenderFolder& folder) { folder.edit("scene.xml", "-90", "-89"); }, "", "scene.xml:8, has changed"},
        {[](const RenderFolder& folder) { folder.edit("scene.xml", "0, 2, 5", "0, 2, 6"); }, "", "sensor's to_world"},
        {[](const RenderFolder& folder) { folder.edit("wall.obj", "v 3", "v 4"); }, "", "wall.obj"},
        {[](const RenderFolder& folder) { write_image(folder / "wall.png", {1, 1, {0.5f}}); }, "", "wall.png"},
        {nothing, " --integrator nee", "integrator"},
        {nothing, " --seed 3", "seed"},
        {nothing, " --size 50x38", "height"},
        {nothing, " --set ball.radius=2", "scene.xml:7"},
        {nothing, " --shard 1/2 --checkpoint scene.checkpoint.exr", "--shard"}};
    for (const Case& one : cases) {
        const RenderFolder folder;
        folder.succeed("render scene.xml --spp 2");
        const std::string before = folder.read(newest);
        one.change(folder);
        const Result result = run(folder, "render scene.xml --resume --spp 4" + one.options);
        INFO(result.messages);
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, one.named));
        CHECK((folder.read(newest) == before));
    }
}

TEST_CASE("a render resumes from elsewhere after its folder has moved, and its comments and output have changed") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 3");
    folder.succeed("render scene.xml --spp 7 -o whole.exr");
    folder.edit("scene.xml", R"(<lookat origin="0, 2, 5")", "<!-- closer? -->\r\n<lookat origin='0.0 2 5'");
    const Folder elsewhere;
    fs::rename(folder.path(), elsewhere / "moved");
    CHECK(run(elsewhere, "resume moved/scene.checkpoint.exr --spp 7 -o new.exr").status == 0);
    fs::rename(elsewhere / "moved", folder.path());
    CHECK((decode(read_image(elsewhere / "new.exr")).pixels == folder.picture("whole.exr").pixels));
}

TEST_CASE("an unfinished render's checkpoint is neither shared nor overwritten unasked") {
    const RenderFolder folder;
    const auto program = folder.start();
    CHECK(mentions(run(folder, "resume scene.checkpoint.exr").messages, "another process"));
    program->signal(SIGTERM);
    program->finish();

    const std::string before = folder.read(newest);
    for (const char* line :
         {"render scene.xml --spp 1", "render scene.xml --spp 1 --no-checkpoint -o scene.checkpoint.exr"}) {
        CHECK(run(folder, line).status == 2);
        CHECK((folder.read(newest) == before));
    }
    folder.succeed("render scene.xml --spp 1 --overwrite");
    CHECK(folder.checkpoint().film.mean_samples() == 1);
}

TEST_CASE("a budget that is spent already changes no checkpoint, and a long finished render is kept") {
    const RenderFolder folder;
    const auto program = folder.start();
    program->signal(SIGTERM);
    program->finish();
    const std::string unfinished = folder.read(newest);
    CHECK(mentions(folder.succeed("resume scene.checkpoint.exr --time 0.01s -o early.png").messages,
                   "--time is the total"));
    CHECK(run(folder, "resume scene.checkpoint.exr --stats scene.checkpoint.exr").status == 2);
    CHECK((folder.read(newest) == unfinished));

    Checkpoint days = folder.checkpoint();
    days.header.seconds = 3e5;
    days.header.finished = true;
    CheckpointStore(folder / newest).save(days.header, days.film);
    folder.succeed("render scene.xml --spp 1 -o scene.png");
    CHECK((folder.checkpoint("scene.checkpoint.finished-1.exr").film == days.film));
}

TEST_CASE("AOVs and denoising leave the checkpoint alone") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 8 --aov albedo,normal,depth,variance,samples -o scene.exr -o scene.png");
    CHECK(mean_of(folder.picture("scene.samples.png")) == 1);
    const Result denoised = run(folder, "render scene.xml --spp 8 --denoise -o smooth.exr");
    if (denoised.status != 0) {
        CHECK(mentions(denoised.messages, "this build has no Open Image Denoise"));
        return;
    }
    CHECK((folder.checkpoint("smooth.checkpoint.exr").film == folder.checkpoint().film));
    CHECK((folder.picture("smooth.exr").pixels != folder.picture().pixels));
    CHECK(mean_of(folder.picture("smooth.exr")) == near(mean_of(folder.picture()), 0.05));
    CHECK(read_metadata(folder / "smooth.exr")["nacre:biased_by"] == "denoising");
}

TEST_CASE("a stored checkpoint of format version 1 opens whole, and resumes") {
    const Folder folder;
    fs::copy(project_file("tests/checkpoints/version-1"), folder.path());
    const Checkpoint stored = read_checkpoint(folder / "furnace.checkpoint.exr");
    CHECK((stored.film.picture().pixels == decode(read_image(folder / "furnace.checkpoint.exr")).pixels));
    CHECK(nlohmann::json::parse(run(folder, "info furnace.checkpoint.exr --json").output)["spp"] == 24);

    const Result result = run(folder, "resume furnace.checkpoint.exr --spp 25");
    CHECK(result.status == 0);
    CHECK(mentions(result.messages, "from another build"));
    // Each pixel has gained one sample, and lost none: in this furnace every sample is at least 1.
    const FilmState film = read_checkpoint(folder / "furnace.checkpoint.exr").film;
    for (size_t i = 0; i < film.pixels.size(); ++i) {
        CHECK(film.pixels[i].count == 25);
        CHECK(film.pixels[i].sum[0] >= stored.film.pixels[i].sum[0] + 0.999);
    }
    CHECK(mean_of(decode(read_image(folder / "furnace.exr"))) == near(2, 0.02));
}

TEST_CASE("stored checkpoints of format version 2 open whole, and resume with all of their layers") {
    const Folder folder;
    fs::copy(project_file("tests/checkpoints/version-2"), folder.path());
    for (const std::string name : {"guided", "vcm"}) {
        CAPTURE(name);
        const std::string file = name + ".checkpoint.exr";
        const compositing::LayeredImage stored = compositing::read_layered_image(folder / file);
        const compositing::LayeredImage written = compositing::read_layered_image(folder / (name + ".exr"));
        REQUIRE(stored.layers.size() == written.layers.size());
        for (const ImageLayer& layer : written.layers) CHECK((stored.find(layer.name)->pixels == layer.picture.pixels));

        REQUIRE(run(folder, "resume " + file + " --spp 128").status == 0);
        const compositing::LayeredImage further = compositing::read_layered_image(folder / file);
        for (const char* layer : {"A", "light_lamp", "light_sky", "albedo"})
            CHECK(mean_of(*further.find(layer)) == near(mean_of(*stored.find(layer)), 0.02));
    }
}

TEST_CASE("a stored checkpoint whose guide has an earlier layout keeps its samples, and learns again") {
    const Folder folder;
    fs::copy(project_file("tests/checkpoints/version-1"), folder.path());
    const FilmState stored = read_checkpoint(folder / "guided.checkpoint.exr").film;
    REQUIRE(run(folder, "resume guided.checkpoint.exr --spp 25").status == 0);
    const FilmState film = read_checkpoint(folder / "guided.checkpoint.exr").film;
    CHECK(film.learned != stored.learned);
    for (size_t i = 0; i < film.pixels.size(); ++i) {
        CHECK(film.pixels[i].count == 25);
        CHECK(film.pixels[i].sum[0] >= stored.pixels[i].sum[0] + 0.999);
    }
    CHECK(mean_of(film.picture()) == near(2, 0.02));
}

}  // namespace
}  // namespace nacre::test
