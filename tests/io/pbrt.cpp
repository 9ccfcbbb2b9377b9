#include <zlib.h>

#include "core/geometry/loop_subdivision.h"
#include "io/image/image_files.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

/// It looks down z at the square from -2 to 2, with +x to the right and +y up, in 8 x 8 pixels.
const std::string head = R"(Scale -1 1 1 LookAt 0 0 9  0 0 0  0 1 0
Camera "orthographic" "float screenwindow" [-2 2 -2 2] PixelFilter "box"
Film "rgb" "integer xresolution" 8 "integer yresolution" 8 WorldBegin
)";
const std::string lamp = R"( Material "diffuse" "rgb reflectance" [0 0 0] AreaLightSource "diffuse" )";
const std::string square =
    R"( Shape "trianglemesh" "point3 P" [-1 -1 0 1 -1 0 1 1 0 -1 1 0] "integer indices" [0 1 2 0 2 3]
    "point2 uv" [0 0 1 0 1 1 0 1] )";
const std::string sky = R"( LightSource "infinite" )";

Picture picture_of(const std::string& world, uint32_t samples = 64) { return render_text(head + world, {}, samples); }
std::string in_v3(const std::string& world) { return replaced(head, "\"rgb\" \"int", "\"image\" \"int") + world; }
double covered_area(const std::string& world) { return 16 * mean_of(picture_of(lamp + world, 1024)); }

TEST_CASE("pbrt: the camera's +x is to the right, and transforms multiply on the right") {
    const std::string scene = R"(LookAt 0 0 -9 0 0 0 0 1 0 Camera "perspective" "float fov" 25.0576 PixelFilter "box"
        Film "rgb" "integer xresolution" 16 "integer yresolution" 8 "float iso" 200 WorldBegin Translate 1 1 0 Scale 0.5 0.5 1 ReverseOrientation)" +
                              lamp + square;
    const Picture picture = render_text(scene);
    CHECK(picture.at(9, 1)[0] == near(2, 1e-3));
    CHECK(picture.at(10, 2)[0] == near(2, 1e-3));
    CHECK(mean_of(picture) == near(2. * 4 / 128, 1e-2));
}

TEST_CASE("pbrt: shapes cover the areas that their formulas give, and show the right side") {
    constexpr double pi = std::numbers::pi;
    const std::vector<std::pair<std::string, double>> cases{
        {R"(Shape "sphere")", pi},
        {R"(ReverseOrientation Shape "sphere")", 0},
        {R"(Scale -1 1 1 Shape "sphere")", 0},
        {R"(Shape "sphere" "float zmin" 0.6 "float phimax" 90)", 0.16 * pi},
        {R"(Shape "disk")", pi},
        {R"(Shape "disk" "float innerradius" 0.5 "float phimax" 270)", 0.75 * 0.75 * pi},
        {R"(Rotate 90 1 0 0 Shape "cylinder" "float zmax" 0.5)", 3},
        {R"(Rotate 90 1 0 0 Shape "cone" "float height" 2)", 2},
        {R"(Rotate 90 1 0 0 Shape "paraboloid")", 4. / 3},
        {R"(Rotate 90 1 0 0 Shape "hyperboloid" "point3 p1" [1 -1 -1] "point3 p2" [1 1 1])",
         2 * (std::sqrt(2) + std::asinh(1))},
        {"Scale -1 1 1" + square, 4},
        {square + R"("normal N" [0 0 -1 0 0 -1 0 0 -1 0 0 -1])", 0},
        {square + R"("float alpha" 0.25)", 1},
        {R"(Shape "bilinearmesh" "point3 P" [0 0 0  2 0 0  0 1 0  1 1 1])", 1.5},
        {R"(Shape "curve" "string type" "ribbon" "point3 P" [-1 0 0 0 0 0 0.5 0 0 1 0 0] "normal N" [0 0 1 0 0 1] "float width" 0.5)",
         1},
        {R"(ActiveTransform EndTime Translate 6 0 0 ActiveTransform All)" + square, 4. / 3}};
    for (const auto& [world, area] : cases) {
        CAPTURE(world);
        CHECK(covered_area(world) == near(area, 0.01));
    }
    const std::string black = sky + R"(Material "diffuse" "rgb reflectance" [0 0 0] )";
    const auto hidden = [&](const std::string& world) { return 16 * (1 - mean_of(picture_of(black + world, 1024))); };
    CHECK(
        hidden(R"(Shape "curve" "string basis" "bspline" "point3 P" [-3 0 0 -1 0 0 1 0 0 3 0 0] "float width" 0.5)") ==
        near(1, 0.01));
    CHECK(hidden(R"(Translate 0.5 0 0 ObjectBegin "o")" + square +
                 R"(ObjectEnd Identity Scale 2 0.5 1 ObjectInstance "o")") == near(3, 0.01));
}

TEST_CASE("Loop subdivision of an octahedron ends on its limit points, and of a flat mesh stays flat") {
    MeshData octahedron{.positions = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    for (uint32_t i = 0; i < 4; ++i)
        octahedron.triangles.insert(octahedron.triangles.end(), {{i, (i + 1) % 4, 4}, {(i + 1) % 4, i, 5}});
    for (const int levels : {0, 3}) {
        const MeshData limit = loop_subdivide(octahedron, levels);
        CHECK(limit.triangles.size() == size_t{8} << 2 * levels);
        // The four neighbours cancel, and each has a weight of 1/8.
        CHECK(limit.positions[4].z == near(0.5, 1e-5));
        CHECK(limit.normals[4].z == near(1, 1e-5));
    }
    octahedron.positions[4] = {};
    std::erase_if(octahedron.triangles, [](const Triangle& triangle) { return triangle[2] == 5; });
    octahedron.triangles.pop_back();
    for (const Vec3& normal : loop_subdivide(octahedron.part({0, 1, 2}), 2).normals) CHECK(normal.z == near(1, 1e-5));
}

TEST_CASE("pbrt: lights have the strengths and colours of its notes") {
    const auto floor = [](const std::string& light) {
        return picture_of(light + R"( Material "diffuse" "rgb reflectance" [1 1 1] Shape "disk" "float radius" 9)",
                          1024)
                   .at(4, 3)[1] *
               pi;
    };
    CHECK(floor(R"(LightSource "point" "point3 from" [0 0 100] "float power" 1e5)") == near(10 / (4 * pi), 1e-3));
    CHECK(floor(R"(LightSource "distant" "point3 from" [0 1 1] "point3 to" [0 0 0] "float illuminance" 3)") ==
          near(3 * std::sqrt(0.5), 1e-3));
    // At 60 degrees a quarter of the way in the cosine is left, and the smoothstep of that is 5/32.
    CHECK(
        floor(
            R"(Translate 0.25 0.25 100 Rotate 120 1 0 0 LightSource "spot" "float scale" 1e4 "float coneangle" 70.5288 "float conedeltaangle" 70.5288 Identity)") ==
        near(5. / 32, 0.01));
    CHECK(
        floor(
            R"(AttributeBegin Translate 0 0 20 Rotate 180 1 0 0 AreaLightSource "diffuse" "float power" 400 Shape "disk" "float innerradius" 0.5 AttributeEnd)") ==
        near(1 / pi, 0.01));
    const Spectrum warm = picture_of(sky + R"("blackbody L" 2700 "float scale" 2)").at(0, 0);
    CHECK(warm[0] == near(2 * 1.935, 0.005));
    CHECK(warm[2] == near(2 * 0.192, 0.01));
    CHECK(render_text(in_v3(sky + R"("blackbody L" [2700 3])")).at(0, 0).luminance() == near(3 * 0.276, 0.005));
}

TEST_CASE("pbrt: images lie as its notes say, on a surface and in the sky") {
    const Folder folder;
    write_image(folder / "a b.exr", {2, 2, {0.1f, 0.2f, 0.3f, 0.4f}});
    const auto rendered = [&](const std::string& text) { return render_file(folder.write("s.pbrt", text), {}, 256); };
    const Picture slide =
        rendered(head + sky + R"(Texture "t" "spectrum" "imagemap" "string filename" "a b.exr" "string filter" "point"
        Material "diffuse" "texture reflectance" "t")" +
                 square);
    CHECK(slide.at(2, 2)[0] == near(0.1, 0.02));
    CHECK(slide.at(5, 5)[0] == near(0.4, 0.02));
    // The image covers the quarter from the origin to (1, 1), and is black round that.
    const Picture planar =
        rendered(head + sky + R"(Texture "t" "spectrum" "imagemap" "string filename" "a b.exr" "string filter" "point"
        "string mapping" "planar" "string wrap" "black" Material "diffuse" "texture reflectance" "t")" +
                 square);
    CHECK(planar.at(4, 3)[0] == near(0.3, 0.02));
    CHECK(planar.at(3, 3)[0] + planar.at(4, 4)[0] == 0);
    // Turned so, the map's direction (1, -1, 0) is the camera's, which is the texel at the top right.
    CHECK(rendered(head + R"(Rotate 90 1 1 0 LightSource "infinite" "string filename" "a b.exr")").at(0, 0)[0] ==
          near(0.2, 1e-5));
    // A projector's first row is on top, and a scale keeps the slide's shape.
    write_image(folder / "wide.exr", {4, 2, {1, 1, 1, 1, 0, 0, 0, 0}});
    const Picture thrown = rendered(
        head +
        R"(Shape "disk" "float radius" 9 Translate 0 0 1 Rotate 180 0 1 0 LightSource "projection" "string filename" "wide.exr" "float scale" 2)");
    CHECK(thrown.at(0, 3)[0] > 0);
    CHECK(thrown.at(3, 4)[0] + thrown.at(3, 1)[0] == 0);
    CHECK(
        rendered(
            head + sky +
            R"(Texture "t" "spectrum" "imagemap" "string filename" "a b.exr" "float scale" 20 Material "diffuse" "texture reflectance" "t")" +
            square)
            .at(3, 3)[0] == near(1, 0.02));
    // A spherical camera's picture of a map is that map, with y and z swapped.
    const Picture map = rendered(R"(Transform [1 0 0 0 0 0 1 0 0 1 0 0 0 0 0 1] Camera "spherical" PixelFilter "box"
        Film "rgb" "integer xresolution" 2 "integer yresolution" 2 WorldBegin LightSource "infinite" "string filename" "a b.exr")");
    for (size_t i = 0; i < 4; ++i) CHECK(map.pixels[i][0] == near(0.1 * static_cast<double>(i + 1), 0.01));
    const Picture checks = picture_of(sky + R"(Texture "f" "float" "checkerboard" "float uscale" 2 "float vscale" 2
        Texture "t" "spectrum" "mix" "rgb tex1" [0.1 0.1 0.1] "rgb tex2" [0.6 0.6 0.6] "texture amount" "f" Material "diffuse" "texture reflectance" "t")" +
                                          square,
                                      256);
    CHECK(checks.at(2, 5)[0] == near(0.6, 0.02));
    CHECK(checks.at(5, 5)[0] == near(0.1, 0.02));
}

TEST_CASE("pbrt: the two versions differ in names' scopes, in mix and in media") {
    const auto seen = [](const std::string& text) {
        return render_text(text, {.crop = "3,3,1,1"}, 1 << 16).pixels[0][0];
    };
    const auto named = [](const char* name, const char* type, const char* parameter, double grey) {
        return fmt::format(R"( MakeNamedMaterial "{0}" "string type" "{1}" "rgb {2}" [{3} {3} {3}] )", name, type,
                           parameter, grey);
    };
    CHECK(seen(head + sky + R"(Material "mix" "string materials" ["a" "b"] "float amount" 0.25)" + square +
               named("a", "diffuse", "reflectance", 0.8) + named("b", "diffuse", "reflectance", 0)) == near(0.6, 0.02));
    const std::string two = sky + named("a", "matte", "Kd", 0.8) + named("b", "matte", "Kd", 0) + "AttributeBegin" +
                            named("a", "matte", "Kd", 0.1) + "AttributeEnd ";
    CHECK(
        seen(in_v3(
            two +
            R"(Material "mix" "string namedmaterial1" "a" "string namedmaterial2" "b" "rgb amount" [0.25 0.25 0.25])" +
            square)) == near(0.2, 0.03));
    CHECK(seen(in_v3(two + R"(NamedMaterial "b")" + square + R"("color Kd" [0.3 0.3 0.3])")) == near(0.3, 0.02));
    const std::string fog =
        sky +
        R"(MakeNamedMedium "m" "string type" "uniformgrid" "rgb sigma_a" [1 1 1] "rgb sigma_s" [0 0 0] "float scale" 0.5
        "point3 p0" [-1 -1 -1] "point3 p1" [1 1 1] "integer nx" 1 "integer ny" 1 "integer nz" 4 "float density" [0 1 3 0]
        MediumInterface "m" "" Material "interface" Shape "sphere" "float radius" 2)";
    CHECK(seen(head + fog) == near(std::exp(-1), 0.02));
    CHECK(seen(R"(Integrator "path" )" + head + fog) == 1);
}

TEST_CASE("pbrt: Include keeps its state, Import does not, and either may be gzipped") {
    const Folder folder;
    gzFile packed = gzopen((folder / "part.pbrt.gz").c_str(), "wb");
    gzputs(packed, "Scale 0.5 1 1 # narrower");
    gzclose(packed);
    const auto area = [&](const std::string& directive) {
        return 16 *
               mean_of(render_file(folder.write("s.pbrt", head + directive + R"( "part.pbrt.gz")" + lamp + square)));
    };
    CHECK(area("Include") == near(2, 1e-3));
    CHECK(area("Import") == near(4, 1e-3));
}

TEST_CASE("pbrt: bad input gets its line, and what Nacre lacks is refused by name unless it is lenient") {
    const std::vector<std::pair<std::string, std::string>> bad{
        {R"(Shape "sphere" "float radius" [1)", "has no ]"},
        {R"(Shape "sphere" "flaot radius" 1)", "did you mean 'float'"},
        {R"(Shape "sphere" "float radius" [1 2])", "has 2 numbers"},
        {R"(Shape "sphere)", "not closed"},
        {R"(Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] "integer indices" [0 1 3])", "names vertex 3"},
        {R"(Shape "loopsubdiv" "point3 P" [0 0 0 1 0 0 0 1 0] "integer levels" 99)", "from -1 to 12"},
        {R"(NamedMaterial "x" Shape "sphere")", "there is no material 'x'"},
        {R"(MakeNamedMaterial "x" "string type" "mix" "string materials" ["x" "x"] NamedMaterial "x" Shape "sphere")",
         "holds itself"},
        {R"(Include "scene")", "includes itself"},
        {"AttributeEnd", "has no AttributeBegin"},
        {R"(Volume "homogeneous")", "version 2"}};
    const std::vector<std::pair<std::string, std::string>> lacking{
        {R"(Shap "sphere")", "did you mean 'Shape'"},
        {R"(Shape "sphere" "float raduis" 1)", "\"float raduis\""},
        {R"(Shape "nurbs")", "the shape 'nurbs' is not supported"},
        {R"(LightSource "goniometric")", "'goniometric' is not supported"},
        {R"(LightSource "infinite" "point3 portal" [0 0 0])", "portal"},
        {R"(Texture "t" "spectrum" "marble" Material "diffuse" "texture reflectance" "t" Shape "sphere")",
         "'marble' is not supported"}};
    for (const auto& [world, cause] : bad) {
        const std::string message = refusal([&] { render_text(head + world, {.lenient = true}); });
        INFO(message);
        CHECK((mentions(message, "scene:4: ") && mentions(message, cause)));
    }
    for (const auto& [world, cause] : lacking) {
        const std::string message = refusal([&] { picture_of(world); });
        INFO(message);
        CHECK((mentions(message, "scene:4: ") && mentions(message, cause)));
        CHECK(refusal([&] { render_text(head + world, {.lenient = true}); }) == "");
    }
}

}  // namespace
}  // namespace nacre::test
