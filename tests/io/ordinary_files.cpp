// Files as people really save them give the picture of a clean one, or a message that names the cause.

#include <fmt/format.h>

#include "io/files.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

const std::string square = "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nusemtl paint\nf 1 2 3 4\n";

Picture painted(const std::string& mtl) {
    const Folder folder;
    folder.write("a.mtl", "newmtl paint\n" + mtl);
    return render_file(folder.write("a.obj", square), {.size = "8x8"}, 64);
}

TEST_CASE("an MTL material is read in any spelling, and Maya's matte one is no mirror") {
    const Picture clean = painted("Kd 0.5 0.5 0.5\n");
    for (const char* spelling : {"\tkd\t.5 +0.5 5e-1\r\n", "Kd 0.5 # grey\n",
                                 "illum 4\nKd 0.5 0.5 0.5\nNi 1.00\nTf 1 1 1\n", "Kd 0.5\nd 1\nTr 1\n"}) {
        CAPTURE(std::string(spelling));
        CHECK((painted(spelling).pixels == clean.pixels));
    }
}

TEST_CASE("MTL's d and Tr let the sky through") {
    const float sky = painted("Kd 0\n").at(0, 0)[0];
    CHECK(centre_of(painted("Kd 0\n"))[0] == 0);
    CHECK(centre_of(painted("Kd 0\nd 0.25\n"))[0] == near(0.75 * sky, 0.03));
    CHECK(centre_of(painted("Kd 0\nTr 0.25\n"))[0] == near(0.25 * sky, 0.06));
}

TEST_CASE("a bad MTL value is refused with its line") {
    for (const char* line : {"Kd 0,8 0,2 0,1", "Kd abc 1 1", "Kd nan 1 1", "Kd 0.5 0.5", "Ns"})
        CHECK(mentions(refusal([&] { painted(fmt::format("\r\n{}\n", line)); }), "a.mtl:3: "));
}

std::string widened(const std::string& text) {
    std::string wide = "\xFF\xFE";
    for (const char c : text) wide += {c, '\0'};
    return wide;
}

/// A small file of each text format.
std::vector<std::pair<std::string, std::string>> specimens() {
    return {{"native.xml", R"(<scene version="3.0.0">)" + camera({0, 0, 3}, {}, 3) + "\n" +
                               shape("sphere", R"(<scale value="0.5"/>)", "") + white_sky + "\n</scene>\n"},
            {"metu.xml", std::string(MappedFile(project_file("tests/system/course-scene.xml")).bytes())},
            {"utah.xml",
             "<xml><scene>\n<object type=\"sphere\"><scale value=\"0.5\"/></object></scene>\n<camera><position x=\"0\" "
             "y=\"0\" z=\"4\"/></camera></xml>\n"},
            {"mesh.obj", "v 0 0 0\nv 0.5 0 0\nv 0 0.5 0\nf 1 2 3\n"},
            {"mesh.ply",
             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement "
             "face 1\n"
             "property list uchar int vertex_indices\nend_header\n0 0 0\n0.5 0 0\n0 0.5 0\n3 0 1 2\n"}};
}

TEST_CASE("a BOM, CRLF, other spellings of a number and a name in capitals change no picture") {
    const Folder folder;
    for (const auto& specimen : specimens()) {
        const std::string& text = specimen.second;
        CAPTURE(specimen.first);
        const auto picture = [&](const std::string& bytes) {
            return render_file(folder.write("Scène 1.DAT", bytes), {.size = "8x8"}, 1).pixels;
        };
        const std::vector<Spectrum> clean = picture(text);
        for (const std::string& saved : {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"),
                                         replaced(text, "0.5", ".5"), replaced(text, "0.5", "+5e-1")})
            CHECK((picture(saved) == clean));
        if (specimen.first.ends_with(".xml")) {
            CHECK((picture(widened(text)) == clean));
        } else {
            CHECK(mentions(refusal([&] { picture(widened(text)); }), "UTF-16"));
        }
    }
}

TEST_CASE("every truncation of a file is refused by its name, or renders what remains") {
    const Folder folder;
    for (const auto& specimen : specimens()) {
        size_t refused = 0;
        for (size_t length = 0; length < specimen.second.size(); ++length) {
            const std::string message = refusal([&] {
                render_file(folder.write(specimen.first, specimen.second.substr(0, length)), {.size = "2x2"}, 1);
            });
            refused += message.empty() ? 0 : 1;
            if (!message.empty() && !mentions(message, specimen.first)) FAIL_CHECK(message);
        }
        CHECK(refused + 2 >= specimen.second.size());
    }
}

TEST_CASE("no command replaces its own input, and tonemap repeats a render's own tone map") {
    const Folder folder;
    std::filesystem::copy_file(project_file("tests/system/course-scene.xml"), folder / "a.xml");
    REQUIRE(run(folder, "render a.xml -o mis.exr -o a.png").status == 0);
    REQUIRE(run(folder, "tonemap mis.exr -o b.png").status == 0);
    CHECK(mentions(run(folder, "diff a.png b.png").output, "RMSE   0\n"));
    const std::string before = folder.read("mis.exr");
    for (const char* line :
         {"diff a.png mis.exr -o mis.exr", "compare a.xml --integrators mis --spp 1 --reference mis.exr -o .",
          "convert a.xml -o a.xml"})
        CHECK(run(folder, line).status == 2);
    CHECK(folder.read("mis.exr") == before);
}

}  // namespace
}  // namespace nacre::test
