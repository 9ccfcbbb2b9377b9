// Files as people really save them give the picture of a clean one, or a message that names the cause.

#include <fmt/format.h>

#include "io/files.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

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

TEST_CASE("a BOM, CRLF, tabs and other spellings of a number change no picture") {
    const Folder folder;
    for (const Specimen& specimen : write_specimens(folder)) {
        if (!specimen.is_text) continue;
        CAPTURE(specimen.name);
        const std::string& text = specimen.bytes;
        const auto picture = [&](const std::string& bytes) {
            folder.write(specimen.name, bytes);
            return render_file(folder / specimen.scene, {.size = "8x8"}, 1).pixels;
        };
        const std::vector<Spectrum> clean = picture(text);
        CHECK(std::ranges::count(clean, clean[0]) < 64);
        std::vector<std::string> spellings{"\xEF\xBB\xBF" + text,          replaced(text, "\n", "\r\n"),
                                           replaced(text, "\n", " \n\n"),  replaced(text, "0.5", ".5"),
                                           replaced(text, "0.5", "+5e-1"), replaced(text, "0.5", "0.50E+00")};
        // JSON allows no tab in a string.
        if (!specimen.name.ends_with(".json")) spellings.push_back(replaced(text, " ", "\t"));
        if (specimen.name.ends_with(".xml")) {
            spellings.push_back(widened(text));
        } else {
            CHECK(mentions(refusal([&] { picture(widened(text)); }), "UTF-16"));
        }
        for (const std::string& saved : spellings) {
            CAPTURE(saved);
            CHECK((picture(saved) == clean));
        }
        const std::string comma = refusal([&] { picture(replaced(text, "0.5", "0,5")); });
        INFO(comma);
        CHECK(mentions(comma, specimen.name + ":"));
        CHECK(mentions(comma, "decimals take a point"));
        folder.write(specimen.name, text);
    }
}

TEST_CASE("a file's name may have capitals, spaces and accents, and a path Windows's backslashes") {
    const Folder folder;
    for (const Specimen& specimen : write_specimens(folder)) {
        CAPTURE(specimen.name);
        const std::string name = "Scène 1" + std::string(specimen.name.ends_with(".bsdf")  ? ".BSDF"
                                                         : specimen.name.ends_with(".xml") ? ".XML"
                                                                                           : ".DAT");
        folder.write(name, specimen.bytes);
        const std::filesystem::path renamed =
            specimen.scene == specimen.name
                ? folder / name
                : folder.write("other", replaced(folder.read(specimen.scene), specimen.name, ".\\" + name));
        CHECK((render_file(renamed, {.size = "8x8"}, 1).pixels ==
               render_file(folder / specimen.scene, {.size = "8x8"}, 1).pixels));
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
