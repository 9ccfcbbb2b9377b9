// No command destroys what it reads or has made, and an output goes where the user would look for it.

#include <csignal>
#include <thread>

#include "core/sampling/rng.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/image/image_files.h"
#include "tests/support/long_render.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;

const std::string& newest = RenderFolder::checkpoint_name;
const std::string& previous = RenderFolder::previous_name;

/// It also holds a sky, an included file, an OBJ model with its library, a BSDF with a texture, and two checkpoints.
struct BusyFolder : RenderFolder {
    BusyFolder() {
        write_image(*this / "sky.exr", {2, 1, {0.3f, 0.4f}});
        write_image(*this / "other.exr", {2, 1, {0.5f, 0.4f}});
        write("sky.xml",
              R"(<emitter version="3.0.0" type="envmap"><string name="filename" value="sky.exr"/></emitter>)");
        edit("scene.xml", "</scene>", R"(<include filename="sky.xml"/></scene>)");
        edit("scene.xml", R"(value="50"/><integer name="height" value="37")",
             R"(value="4"/><integer name="height" value="4")");
        write("q.obj", "mtllib q.mtl\nusemtl m\n" + read("wall.obj"));
        write("q.mtl", "newmtl m\nmap_Kd wall.png\n");
        write(
            "paint.xml",
            bsdf("diffuse",
                 R"(<texture type="bitmap" name="reflectance"><string name="filename" value="wall.png"/></texture>)"));
        succeed("render scene.xml --spp 1");
        succeed("resume scene.checkpoint.exr --spp 2");
    }
};

/// Gives a name that leads to the same file, and has this extension if a link can give it that.
std::string alias_of(const Folder& folder, const std::string& name, const std::string& wanted, Rng& rng) {
    std::string link = fmt::format("link-{}{}", rng.bits(), fs::path(wanted).extension().string());
    switch (rng.bits() % 5 + (fs::path(name).extension() == fs::path(wanted).extension() ? 0 : 5)) {
        case 0:
            return name;
        case 1:
            fs::create_directory_symlink(".", folder / (link + ".d"));
            return link + ".d/./" + name;
        case 2:
        case 5:
            fs::create_hard_link(folder / name, folder / link);
            return link;
        case 3:
        case 6:
        case 7:
            fs::create_symlink(name, folder / (link + ".first"));
            fs::create_symlink(link + ".first", folder / link);
            return link;
        default:
            fs::create_symlink(folder / name, folder / link);
            return link;
    }
}

TEST_CASE("no pairing of a command's output with an input or a checkpoint changes either, through any link") {
    struct Command {
        /// The output goes at the @.
        std::string line;
        std::string extension;
        std::vector<std::string> inputs;
    };
    const std::vector<std::string> scene{"scene.xml", "sky.xml", "sky.exr", "wall.obj", "wall.png"};
    const std::vector<std::string> model{"q.obj", "q.mtl", "wall.png"};
    const std::vector<Command> commands{
        {"render scene.xml --spp 1 --no-checkpoint -o @", ".exr", scene},
        {"render scene.xml --spp 1 --no-checkpoint -o a.exr --stats @", ".json", scene},
        {"render q.obj --spp 1 --size 4x4 --no-checkpoint -o @", ".png", model},
        {"resume scene.checkpoint.exr --spp 2 -o @", ".exr", scene},
        {"resume scene.checkpoint.exr --spp 2 --stats @", ".json", scene},
        {"merge scene.checkpoint.exr -o @", ".exr", {"scene.xml", "sky.exr", "wall.obj", "wall.png"}},
        {"submit scene.xml --shards 2 --dry-run -o @", ".exr", scene},
        {"convert scene.xml -o @", ".xml", scene},
        {"convert q.obj -o @", ".xml", model},
        {"tonemap sky.exr -o @", ".png", {"sky.exr"}},
        {"diff sky.exr other.exr -o @", ".exr", {"sky.exr", "other.exr"}},
        {"bsdf bake paint.xml -o @", ".binary", {"paint.xml", "wall.png"}}};
    const BusyFolder folder;
    Rng rng(16);
    const auto require_refusal = [&](const std::string& line, const std::string& file) {
        const std::string before = folder.read(file);
        const Result result = run(folder, line);
        INFO(line, " for ", file, " said: ", result.messages);
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, "must not replace"));
        REQUIRE((folder.read(file) == before));
    };
    for (auto [line, extension, files] : commands) {
        files.insert(files.end(), {newest, previous});
        for (const std::string& file : files)
            require_refusal(replaced(line, "@", alias_of(folder, file, "a" + extension, rng)), file);
    }
    for (const std::string& file : scene)
        require_refusal(
            "render scene.xml --spp 1 -o a.exr --overwrite --checkpoint " + alias_of(folder, file, "a.exr", rng), file);

    // These name their own files in a folder, or beside an image.
    fs::create_directory(folder / "out");
    for (const auto& [line, names] : std::map<std::string, std::vector<std::string>>{
             {"render scene.xml --spp 1 --no-checkpoint --aov depth -o out/a.png", {"a.depth.png"}},
             {"compare scene.xml --integrators mis --spp 1 --cache cache -o out",
              {"mis.exr", "reference.exr", "results.csv", "index.html"}},
             {"bsdf report paint.xml --spp 1 -o out", {"index.html"}}}) {
        for (const std::string& name : names) {
            for (const std::string& file : {std::string("wall.png"), newest}) {
                fs::create_symlink(folder / file, folder / ("out/" + name));
                require_refusal(line, file);
                fs::remove(folder / ("out/" + name));
            }
        }
    }
}

TEST_CASE("the default output does not replace the sky of the same name, and no two outputs share a file") {
    const BusyFolder folder;
    fs::rename(folder / "scene.xml", folder / "sky.scene");
    CHECK(mentions(run(folder, "render sky.scene --spp 1").messages, "sky.exr: it is an input"));
    fs::create_symlink("new.exr", folder / "link.exr");
    for (const char* outputs :
         {"-o new.exr --stats ./new.exr", "-o new.exr -o link.exr", "-o new.exr --checkpoint link.exr",
          "-o a.png -o a.depth.png --aov depth", "-o a.exr -o a.checkpoint.previous.exr"})
        CHECK(mentions(run(folder, std::string("render sky.scene --spp 1 ") + outputs).messages,
                       "the place of another output"));
    CHECK(!fs::exists(folder / "new.exr"));
    // These are the names of an image as it is being written, and of a checkpoint's lock.
    for (const std::string name : {"a.png.part", "a.checkpoint.exr.lock"}) {
        folder.write(name, folder.read("sky.scene"));
        run(folder, "render " + name + " --spp 1 -o a.png");
        CHECK((folder.read(name) == folder.read("sky.scene")));
    }
}

TEST_CASE("a long render outlives a new one, whichever of its two checkpoints is whole") {
    for (const std::string mishap : {"none", "damaged", "missing"}) {
        for (const std::string option : {"", " --overwrite"}) {
            const RenderFolder folder;
            folder.succeed("render scene.xml --spp 3");
            Checkpoint days = folder.checkpoint();
            days.header.seconds = 3e5;
            CheckpointStore(folder / newest).save(days.header, days.film);
            fs::copy_file(folder / newest, folder / previous);
            if (mishap == "damaged") folder.write(newest, folder.read(newest).substr(0, 9000));
            if (mishap == "missing") fs::remove(folder / newest);
            folder.succeed("render scene.xml --spp 1" + option);
            CHECK((folder.checkpoint("scene.checkpoint.finished-1.exr").film == days.film));
        }
    }
}

TEST_CASE("a render follows its folder when that is renamed, and makes it again when it is deleted") {
    const RenderFolder folder;
    fs::create_directory(folder / "out");
    Program program(folder.path(), words("render scene.xml --spp 1e9 --checkpoint-every 0.05s -o out/a.exr"));
    wait_until([&] { return fs::exists(folder / "out/a.exr"); });
    fs::rename(folder / "out", folder / "renamed");
    program.await("now go to " + (folder / "renamed").string());
    const double before = folder.checkpoint("renamed/a.checkpoint.exr").film.mean_samples();
    wait_until([&] { return folder.checkpoint("renamed/a.checkpoint.exr").film.mean_samples() > before; });

    program.signal(SIGSTOP);
    wait_until([&] {
        std::error_code busy;
        fs::remove_all(folder / "renamed", busy);
        return !busy;
    });
    program.signal(SIGCONT);
    program.await("is gone");
    program.signal(SIGTERM);
    CHECK(program.finish().status == 75);
    CHECK(folder.checkpoint("out/a.checkpoint.exr").film.mean_samples() > before);
}

TEST_CASE("a merge spares a texture in another folder, and a linked checkpoint follows its own folder") {
    const RenderFolder folder;
    fs::create_directory(folder / "maps");
    fs::rename(folder / "wall.png", folder / "maps/wall.png");
    folder.edit("scene.xml", "</scene>", R"(<path value="maps"/></scene>)");
    fs::create_directory(folder / "disk");
    fs::create_symlink("disk/a.exr", folder / newest);
    const auto program = folder.start();
    CHECK(mentions(run(folder, "merge scene.checkpoint.exr -o maps/wall.png").messages, "it is an input"));
    fs::rename(folder / "disk", folder / "renamed");
    program->await("now go to");
    program->signal(SIGTERM);
    CHECK(program->finish().status == 75);
}

TEST_CASE("a render resumes although its files' names are not UTF-8") {
    const RenderFolder folder;
    fs::rename(folder / "wall.obj", folder / "mur\xE9.obj");
    folder.edit("scene.xml", "wall.obj", "$mesh");
    fs::rename(folder / "scene.xml", folder / "sc\xE8ne.xml");
    folder.succeed("render sc\xE8ne.xml -D mesh=mur\xE9.obj --spp 2");
    folder.succeed("resume sc\xE8ne.checkpoint.exr --spp 3");
    CHECK(read_metadata(folder / "sc\xE8ne.exr")["nacre:spp"] == "3");
}

TEST_CASE("an output keeps its links and its permissions") {
    const Folder folder;
    fs::permissions(folder.write("end", "old"), fs::perms::owner_read | fs::perms::group_read);
    fs::create_symlink("end", folder / "middle");
    fs::create_symlink("middle", folder / "start");
    write_file(folder / "start", "new");
    CHECK(folder.read("end") == "new");
    CHECK(fs::is_symlink(folder / "middle"));
    CHECK(fs::status(folder / "end").permissions() == (fs::perms::owner_read | fs::perms::group_read));
}

TEST_CASE("--time with a plus adds to what a render has had") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 1");
    Checkpoint hour = folder.checkpoint();
    hour.header.seconds = 3600;
    CheckpointStore(folder / newest).save(hour.header, hour.film);
    folder.succeed("resume scene.checkpoint.exr --time +0.3s");
    CHECK(folder.checkpoint().header.seconds > 3600.2);
    CHECK(folder.checkpoint().film.mean_samples() > 1);
}

TEST_CASE("a tone map lasts over resumes") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 1");
    folder.succeed("resume scene.checkpoint.exr --tonemap aces");
    for (const char* line : {"resume scene.checkpoint.exr --spp 2", "render scene.xml --resume --spp 3"}) {
        folder.succeed(line);
        CHECK(read_metadata(folder / "scene.exr")["nacre:tonemap"] == "aces");
    }
}

TEST_CASE("a film of float16 is written in half floats, unless its values are too large for them") {
    const RenderFolder folder;
    folder.edit("scene.xml", "</film>", R"(<string name="component_format" value="float16"/></film>)");
    const auto is_half = [](Spectrum pixel) { return (std::bit_cast<uint32_t>(pixel[0]) & 0x1FFF) == 0; };
    folder.succeed("render scene.xml --spp 3 --aov depth");
    CHECK(std::ranges::all_of(folder.picture().pixels, is_half));
    CHECK(mean_of(folder.picture()) == near(mean_of(folder.checkpoint().film.picture()), 1e-3));
    folder.edit("scene.xml", "0.3", "3e5");
    folder.succeed("render scene.xml --spp 3");
    CHECK((folder.picture().pixels == folder.checkpoint().film.picture().pixels));
}

TEST_CASE("denoising keeps to --threads") {
    const RenderFolder folder;
    // At this level Open Image Denoise prints how many threads it has.
    const auto verbose = [] { setenv("OIDN_VERBOSE", "1", 1); };  // NOLINT(concurrency-mt-unsafe)
    const Result result =
        Program(folder.path(), words("render scene.xml --spp 1 --denoise --threads 1"), verbose).finish();
    INFO(result.output, result.messages);
    CHECK(
        (mentions(result.output, "Threads : 1 ") || mentions(result.messages, "this build has no Open Image Denoise")));
}

TEST_CASE("a comparison charges a suspension to no contestant") {
    const RenderFolder folder;
    folder.succeed("render scene.xml --spp 4");
    Program program(folder.path(),
                    words("compare scene.xml --integrators mis --time 0.5s --runs 2 --reference scene.exr -o out"));
    program.await("rendering");
    for (int pause = 0; pause < 3; ++pause) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        program.signal(SIGSTOP);
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
        program.signal(SIGCONT);
    }
    REQUIRE(program.finish().status == 0);
    // One pause alone would make it 0.75.
    CHECK(parse_number(read_metadata(folder / "out/mis.exr")["nacre:seconds"]) < 0.74);
}

}  // namespace
}  // namespace nacre::test
