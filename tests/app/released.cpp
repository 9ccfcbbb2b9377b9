// What was written against the first release, and what that release stored, must keep working.

#include <sstream>

#include "core/scene/first_release.h"
#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint.h"
#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// Holds the stored checkpoints with their scenes, and the released plugins as they are built today.
struct ReleasedFolder : Folder {
    ReleasedFolder() {
        std::filesystem::copy(project_file("tests/checkpoints/version-1"), path());
        write("libreleased.so", MappedFile(NACRE_PLUGINS "/libreleased.so").bytes());
    }

    double brightness(const std::string& elements, const std::string& options) const {
        write("scene.xml", R"(<scene version="3.0.0">)" + elements + "</scene>");
        REQUIRE(run(*this, "render scene.xml --no-checkpoint --plugin libreleased.so " + options).status == 0);
        return mean_of(decode(read_image(*this / "scene.exr")));
    }
};

/// Gives the mean of one channel over the samples that `film` has and `earlier` lacks, in one half of the picture.
double mean_of_new(const FilmState& film, const FilmState& earlier, int channel, size_t half) {
    const Picture all = film.picture();
    const Picture old = earlier.picture();
    double sum = 0;
    for (size_t i = half * all.pixels.size() / 2; i < (half + 1) * all.pixels.size() / 2; ++i)
        sum += all.pixels[i][channel] * film.mean_samples() - old.pixels[i][channel] * earlier.mean_samples();
    return 2 * sum / static_cast<double>(film.total_samples() - earlier.total_samples());
}

TEST_CASE("the first release's checkpoints keep their samples, and the new ones agree with them") {
    const ReleasedFolder folder;
    for (const std::string name :
         {"room-mis", "room-guided", "room-bdpt", "room-sppm", "room-medium", "course", "room-plugin"}) {
        CAPTURE(name);
        const std::string file = name + ".checkpoint.exr";
        const FilmState stored = read_checkpoint(folder / file).film;
        REQUIRE(stored.mean_samples() == 133);
        const Result result = run(folder, "resume " + file + " --spp 400");
        INFO(result.messages);
        REQUIRE(result.status == 0);
        CHECK(mentions(result.messages, "has been built again") == (name == "room-plugin"));
        const FilmState film = read_checkpoint(folder / file).film;
        CHECK(film.learned == stored.learned);
        for (size_t i = 0; i < film.pixels.size(); ++i)
            CHECK((film.pixels[i].count == 400 && film.pixels[i].sum >= stored.pixels[i].sum));
        for (int part = 0; part < 6; ++part) {
            CHECK(mean_of_new(film, stored, part % 3, part / 3) ==
                  near(mean_of_new(stored, FilmState(stored.layout), part % 3, part / 3), 0.025));
        }
    }
}

TEST_CASE("the first release's shards merge with those that a rebuilt plugin has taken further") {
    const ReleasedFolder folder;
    REQUIRE(run(folder, "resume room-shard-1.checkpoint.exr --spp 64").status == 0);
    const Result merged = run(folder, "merge room-shard-0.checkpoint.exr room-shard-1.checkpoint.exr -o merged.exr");
    CHECK(merged.status == 0);
    CHECK(mentions(merged.messages, "has been built again"));
    CHECK(mentions(merged.messages, "48 spp"));
}

TEST_CASE("an image from a checkpoint of the first release records its bias") {
    const ReleasedFolder folder;
    for (const std::string name : {"sppm", "mis"}) {
        REQUIRE(run(folder, "merge room-" + name + ".checkpoint.exr -o merged.exr").status == 0);
        CHECK(mentions(folder.read("merged.exr"), "photon mapping") == (name == "sppm"));
    }
}

TEST_CASE("the released plugins give their closed forms") {
    const ReleasedFolder folder;
    const std::string view = camera({1, 0, 1}, {});
    const auto floor = [](const std::string& material) { return shape("rectangle", "", material); };
    for (const std::string integrator : {"mis", "guided", "balanced"}) {
        CAPTURE(integrator);
        const std::string options = "--spp 1024 --integrator " + integrator;
        CHECK(folder.brightness(view + floor(bsdf("chalk")) + R"(<emitter type="bulb"/>)", options) ==
              near(0.5 / (4 * pi), 0.005));
        CHECK(folder.brightness(view + floor(bsdf("chalk")) + R"(<emitter type="overcast"/>)", options) ==
              near(0.5 * 7 / 9, 0.005));
        // The ramp is 1/2 in every channel at the origin.
        CHECK(folder.brightness(
                  view + floor(bsdf("diffuse", R"(<texture type="ramp" name="reflectance"/>)")) + white_sky, options) ==
              near(0.5, 0.005));
    }
    CHECK(folder.brightness(view, "--spp 16 --integrator rounds") == 1.5);
}

TEST_CASE("BSDFs that are made of the library's parts give the first release's values") {
    const ReleasedFolder folder;
    const auto value = [&](const std::string& spec, const std::string& wi) {
        return std::stod(
            run(folder, "bsdf eval " + spec + " --wi " + wi + " --wo -0.5,0,0.8 --plugin libreleased.so").output);
    };
    CHECK(value("varnish:alpha=0.3", "0.3,0.1,0.9") == near(0.03822795, 1e-5));
    CHECK(value("frost:alpha=0.3:distribution=ggx", "0.3,0.1,0.9") == near(0.03208057, 1e-5));
    CHECK(value("frost:alpha=0.3:distribution=ggx", "0.3,0.1,-0.9") == near(2.488329, 1e-5));
}

TEST_CASE("the released program renders its furnace") {
    const Folder folder;
    const std::string command = shell_word(NACRE_RELEASED_PROGRAM) + " >" + shell_word((folder / "means").string());
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    std::istringstream means(folder.read("means"));
    for (int i = 0; i < 3; ++i) {
        double mean = 0;
        means >> mean;
        CHECK(mean == near(2, 0.01));
    }
}

TEST_CASE("an outside plugin replaces a built-in that is newer than the first release, and no other") {
    // No other test lists this kind.
    const Plugin newer{.kind = "novelty", .name = "vcm", .help = "built in"};
    register_plugin(newer);
    register_library("own.so", "1", [] { register_plugin({.kind = "novelty", .name = "vcm", .help = "outside"}); });
    CHECK(find_plugin("novelty", "vcm").help == "outside");
    CHECK(find_plugin("novelty", "vcm").shadows_built_in);
    CHECK(mentions(refusal([&] { register_library("other.so", "2", [&] { register_plugin(newer); }); }),
                   "defined by own.so"));
    CHECK(mentions(refusal([] {
                       register_library("own.so", "1", [] { register_plugin({.kind = "integrator", .name = "mis"}); });
                   }),
                   "defined by Nacre"));
    CHECK_FALSE(is_in_first_release("integrator", "vcm"));
}

}  // namespace
}  // namespace nacre::test
