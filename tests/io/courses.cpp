// The courses' formats, against their own formulas worked by hand.
#include <fmt/format.h>

#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

/// A wall at z = -2, seen head on, with a lamp 2 in front of it.
const std::string metu = R"(<Scene>
<BackgroundColor>10 20 30</BackgroundColor>
<Cameras><Camera id="1"><Position>0 0 0</Position><Gaze>0 0 -1</Gaze><Up>0 1 0</Up><NearPlane>-1 1 -1 1 9</NearPlane>
<NearDistance>1</NearDistance><ImageResolution>9 9</ImageResolution><ImageName>wall.png</ImageName></Camera></Cameras>
<Lights><AmbientLight>20 20 20</AmbientLight>
<PointLight id="1"><Position>0 0 0</Position><Intensity>400 400 400</Intensity></PointLight></Lights>
<Materials><Material id="1"><AmbientReflectance>0.5 0.5 0.5</AmbientReflectance>
<DiffuseReflectance>0.6 0.4 0.2</DiffuseReflectance><SpecularReflectance>0.1 0.1 0.1</SpecularReflectance>
<MirrorReflectance>0.5 0.5 0.5</MirrorReflectance></Material></Materials>
<Transformations><Translation id="1">1 0 0</Translation><Scaling id="1">2 2 1</Scaling></Transformations>
<VertexData>-0.7 -0.5 -2  0.7 -0.5 -2  0 0.7 -2  0 0 5</VertexData>
<Objects><Mesh id="1"><Material>1</Material>
<Faces>1 2 3 1 1 2</Faces></Mesh></Objects>
</Scene>)";

const std::string utah = R"(<xml><scene>
<background r="0.1" g="0.2" b="0.3"/>
<object type="sphere" name="ball" material="paint"><scale value="2"/><translate y="10"/></object>
<material type="blinn" name="paint"><diffuse r="0.6" g="0.4" b="0.2"/><specular value="0.1"/></material>
<light type="ambient"><intensity value="0.1"/></light>
<light type="direct"><intensity value="0.5"/><direction x="0" y="1" z="0"/></light></scene>
<camera><target y="1" z="0"/><up y="0" z="1"/><width value="9"/><height value="9"/></camera></xml>)";

/// A closed box that glows inwards and reflects half: its radiance is twice its Ke.
void write_brown_job(const Folder& folder, const std::string& settings) {
    folder.write("box.mtl", "newmtl wall\r\nKd 0.5 0.5 0.5 # grey\r\nKe 1 2 3\r\n");
    folder.write(
        "box.obj",
        "mtllib box.mtl\nusemtl wall\nv -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\n"
        "v -1 1 1\nf 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 4 3 7 8\nf 1 4 8 5\nf 6 7 3 2\n");
    // The last transform acts first, so the box is round the camera.
    folder.write("box.xml", R"(<scenefile><cameradata><pos x="10" y="0" z="0"/><look x="0" y="0" z="-1"/></cameradata>
        <object type="tree" name="root"><transblock><scale x="2" y="2" z="2"/><translate x="5" y="0" z="0"/>
        <object type="primitive" name="mesh" filename="box.obj"/></transblock></object></scenefile>)");
    folder.write("job.ini",
                 "[IO]\n scene = box.xml\n output = out/box.png\n[Settings]\n imageWidth = 8\n"
                 " imageHeight = 6\n samplesPerPixel = 512\n" +
                     settings);
}

TEST_CASE("a METU scene is shaded as the course does it, on a scale of 255") {
    const Picture picture = render_text(metu);
    CHECK(centre_of(picture)[0] * 255 == near(20 * 0.5 + 400 / 4. * (0.6 + 0.1), 1e-5));
    CHECK(centre_of(picture)[2] * 255 == near(20 * 0.5 + 400 / 4. * (0.2 + 0.1), 1e-5));
    CHECK(picture.at(0, 0)[1] * 255 == near(20, 1e-5));
}

TEST_CASE("METU's JSON gives the picture of its XML") {
    CHECK(render_text(R"({"Scene": {"BackgroundColor": "10 20 30",
        "Cameras": {"Camera": {"_id": "1", "Position": "0 0 0", "Gaze": "0 0 -1", "Up": "0 1 0", "NearPlane": "-1 1 -1 1",
                               "NearDistance": "1", "ImageResolution": "9 9"}},
        "Lights": {"AmbientLight": "20 20 20", "PointLight": [{"_id": "1", "Position": "0 0 0", "Intensity": "400 400 400"}]},
        "Materials": {"Material": {"_id": "1", "AmbientReflectance": "0.5 0.5 0.5", "DiffuseReflectance": "0.6 0.4 0.2",
                                   "SpecularReflectance": "0.1 0.1 0.1"}},
        "VertexData": {"_data": "-0.7 -0.5 -2  0.7 -0.5 -2  0 0.7 -2", "_type": "xyz"}, "TexCoordData": null,
        "Objects": {"Mesh": {"_id": "1", "Material": "1", "Faces": {"_data": "1 2 3"}}}}})")
              .pixels == render_text(metu).pixels);
}

TEST_CASE("MirrorReflectance alone makes a mirror only in CENG 477") {
    const std::string with_ball = replaced(
        metu, "</Objects>",
        "<LightSphere><Center>4</Center><Radius>1</Radius><Radiance>80 80 80</Radiance></LightSphere></Objects>");
    const float plain = centre_of(render_text(with_ball))[0];
    CHECK((centre_of(render_text(with_ball, {.format = "ceng477"}))[0] - plain) * 255 == near(40, 0.01));
}

TEST_CASE("METU's first listed transformation acts first") {
    const auto wall_at = [](const std::string& steps, int column) {
        const std::string moved = replaced(metu, "<Faces>", "<Transformations>" + steps + "</Transformations><Faces>");
        return render_text(moved).at(column, 4)[0] * 255 > 10.5;
    };
    CHECK(wall_at("s1 t1", 5));
    CHECK_FALSE(wall_at("t1 s1", 5));
    CHECK(wall_at("t1 s1", 8));
}

TEST_CASE("a course's faults name the file, the line and the element") {
    const auto fault = [](const std::string& text) { return refusal([&] { render_text(text); }); };
    CHECK(mentions(fault(replaced(metu, "1 2 3 1 1 2", "1 2 9")), "scene:13: <Faces>: it uses vertex 9"));
    CHECK(mentions(fault(replaced(metu, "<Material>1<", "<Material>7<")), "scene:12: <Material>"));
    CHECK(mentions(fault(replaced(metu, "<Faces>1 2 3 1 1 2", R"(<Faces plyFile="lost.ply">)")), "scene:13:"));
    CHECK(mentions(fault(replaced(utah, R"(material="paint")", R"(material="ink")")), "scene:3: <object>"));
    CHECK(mentions(fault("a list of things to do"), "it is no scene"));
}

TEST_CASE("with no -o, each camera writes the image that it names") {
    const Folder folder;
    const size_t first = metu.find("<Camera id");
    const std::string camera = metu.substr(first, metu.find("</Cameras>") - first);
    folder.write("scene.xml", replaced(metu, "</Cameras>", replaced(camera, "wall.png", "../far.ppm") + "</Cameras>"));
    REQUIRE(run(folder, "render scene.xml").status == 0);
    for (const char* name : {"wall.png", "far.ppm"})
        CHECK(std::get<std::vector<uint8_t>>(read_image(folder / name).texels)[3 * 40] == 80);
}

TEST_CASE("a Utah scene is shaded as the course does it") {
    const Picture picture = render_text(utah);
    CHECK(centre_of(picture)[0] == near(0.1 * 0.6 + 0.5 * (0.6 + 0.1), 1e-4));
    CHECK(picture.at(0, 0)[2] == near(0.3, 1e-6));
}

TEST_CASE("a Utah material is diffuse, a mirror and absorbing glass at once") {
    std::string glass = replaced(utah, "</material>", R"(<reflection value="0.2"/><refraction value="0.5" index="1"/>
                                                         <absorption value="0.25"/></material>)");
    glass = replaced(glass, "<background", R"(<environment value="0.5"/><background)");
    // Inside, the ray is dimmed by 1/e on each crossing, and mirrored back and forth.
    const double crossing = std::exp(-1.);
    const double through = 0.5 * 0.5 * crossing / (1 - 0.2 * crossing);
    CHECK(centre_of(render_text(glass))[0] == near(0.41 + 0.5 * (0.2 + through), 2e-3));
}

TEST_CASE("a Brown job takes its size and its lighting from the INI, and its materials from the MTL") {
    const Folder folder;
    write_brown_job(folder, " pathContinuationProb = 0.7\n");
    const Picture picture = render_file(folder / "job.ini");
    CHECK(picture.width == 8);
    CHECK(picture.height == 6);
    CHECK(mean_of(picture) == near(2 * 2, 0.01));
    write_brown_job(folder, " directLightingOnly = true\n");
    CHECK(mean_of(render_file(folder / "job.ini")) == near(2 * 1.5, 0.01));
}

TEST_CASE("an MTL material is a mirror, glass, glossy or diffuse by Brown's rules") {
    const Folder folder;
    write_brown_job(folder, "");
    const auto models_of = [&](const std::string& lines, const std::vector<std::string>& defines = {}) {
        folder.write("box.mtl", "newmtl wall\nKd 0.5 0.5 0.5\n" + lines);
        Diagnostics diagnostics([](const std::string&) {});
        const SceneDescription scene = read_description({.file = folder / "box.xml", .defines = defines}, diagnostics);
        std::string types;
        for (const NodePtr& node : descendants(*scene.root)) types += node->kind == "bsdf" ? node->type + " " : "";
        return types;
    };
    CHECK(models_of("Ni 1.5\nillum 2\n") == "diffuse twosided ");
    CHECK(models_of("Ks 1 1 1\nillum 5\n") == "mirror twosided ");
    CHECK(models_of("Ni 1.5\nillum 7\n") == "dielectric ");
    CHECK(models_of("Ks 0.4 0.4 0.4\nillum 2\n") == "phong twosided ");
    CHECK(models_of("Ks 0.4 0.4 0.4\nillum 2\n", {"glossy_diffuse=true"}) == "diffuse phong composite twosided ");
}

TEST_CASE("a bare mesh is framed and lit, wherever it lies, and shows its texture") {
    const Folder folder;
    folder.write("red.ppm", "P3 1 1 255 255 0 0\n");
    folder.write("card.mtl", "newmtl card\nKd 1 1 1\nmap_Kd C:\\elsewhere\\red.ppm\n");
    folder.write(
        "card.obj",
        "mtllib card.mtl\nusemtl card\nv 900 0 0\nv 902 0 0\nv 902 2 0\nv 900 2 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n");
    folder.write("card.ply",
                 "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                 "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
                 "property list uchar int vertex_indices\nend_header\n"
                 "0 0 0 255 0 0\n2e-3 0 0 255 0 0\n1e-3 2e-3 0 255 0 0\n3 0 1 2\n");
    for (const char* name : {"card.obj", "card.ply"}) {
        const Picture picture = render_file(folder / name, {.size = "15x15"});
        CHECK(centre_of(picture)[0] > 0.3);
        CHECK(centre_of(picture)[1] == 0);
        CHECK(picture.at(0, 0)[1] > 0);
    }
}

TEST_CASE("a converted scene renders the same") {
    const Folder folder;
    write_brown_job(folder, "");
    folder.write("metu.xml", replaced(metu, "<Faces>", "<MotionBlur>1 0 0</MotionBlur><Faces>"));
    folder.write("utah.xml", utah);
    std::filesystem::create_directory(folder / "native");
    for (const std::string name : {"metu.xml", "utah.xml", "job.ini", "box.obj"}) {
        CAPTURE(name);
        REQUIRE(run(folder, "convert " + name + " -o native/out.xml").status == 0);
        const Picture converted = render_file(folder / "native/out.xml", {.size = "9x9"}, 4);
        const Picture original = render_file(folder / name, {.size = "9x9"}, 4);
        for (size_t i = 0; i < original.pixels.size(); ++i)
            CHECK(converted.pixels[i][0] == near(original.pixels[i][0], 1e-5));
    }
}

}  // namespace
}  // namespace nacre::test
