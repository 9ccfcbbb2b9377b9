// A file that is cut short or missing is refused by its name, unless what remains is valid.

#include <set>

#include "tests/support/program.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

TEST_CASE("every truncation of a file is refused by its name, or renders what remains") {
    const Folder folder;
    for (const Specimen& specimen : write_specimens(folder)) {
        CAPTURE(specimen.name);
        const auto picture = [&] { return render_file(folder / specimen.scene, {.size = "4x4"}, 1).pixels; };
        const std::vector<Spectrum> whole = picture();
        // These are lists with no end marker.
        const bool may_be_shorter =
            std::set<std::string>{"job.ini", "lamp.spd", "mesh.obj", "paint.mtl", "scene.pbrt"}.contains(specimen.name);
        size_t refused = 0;
        for (size_t length = 0; length < specimen.bytes.size(); ++length) {
            CAPTURE(length);
            folder.write(specimen.name, specimen.bytes.substr(0, length));
            const std::string message = refusal([&] {
                if (picture() != whole && !may_be_shorter) FAIL_CHECK("it gave another picture");
            });
            refused += message.empty() ? 0 : 1;
            if (!message.empty() && !mentions(message, specimen.name)) FAIL_CHECK(message);
        }
        CHECK(refused > 0);
        folder.write(specimen.name, specimen.bytes);
    }
}

TEST_CASE("a broken or missing file gives status 2 and its name, and leaves no output") {
    const Folder folder;
    for (const Specimen& specimen : write_specimens(folder)) {
        CAPTURE(specimen.name);
        const auto attempt = [&] {
            std::filesystem::create_directory(folder / "out");
            const Result result = run(folder, "render " + specimen.scene + " --size 4x4 --spp 1 -o out/a.exr");
            CHECK(mentions(result.messages, specimen.name));
            // OBJ files often travel without their materials, so that is a warning.
            const bool is_optional = specimen.name == "paint.mtl";
            CHECK(result.status == (is_optional ? 0 : 2));
            CHECK(std::filesystem::is_empty(folder / "out") != is_optional);
            std::filesystem::remove_all(folder / "out");
        };
        folder.write(specimen.name, specimen.bytes.substr(0, 3));
        attempt();
        std::filesystem::remove(folder / specimen.name);
        attempt();
        folder.write(specimen.name, specimen.bytes);
    }
}

TEST_CASE("running out of memory is a message") {
    const Folder folder;
    write_specimens(folder);
    Program program(folder.path(), words("render native.xml --size 16000x16000 --threads 1 -o a.exr"), [] {
        const rlimit limit{2'000'000'000, 2'000'000'000};
        setrlimit(RLIMIT_DATA, &limit);
    });
    const Result result = program.finish();
    CHECK(result.status == 1);
    CHECK(mentions(result.messages, "out of memory"));
}

}  // namespace
}  // namespace nacre::test
