// Meshes and their materials as other programs write them.

#include "io/image/image_files.h"
#include "io/mesh/mesh_readers.h"
#include "io/mitsuba/writer.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

struct Warnings {
    std::string text;
    Diagnostics diagnostics{[this](const std::string& line) { text += line + "\n"; }};
};

float area_of(const MeshData& mesh) {
    float sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) sum += length(cross(mesh.offset(a, b), mesh.offset(a, c))) / 2;
    return sum;
}

const std::string square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string corners = "property list uchar int vertex_indices\n";

std::string ply(const std::string& elements, const std::string& rows) {
    return "ply\nformat ascii 1.0\n" + elements + "end_header\n" + rows;
}

TEST_CASE("a PLY's concave face keeps its outline, even before its vertices") {
    const std::string vertices = "element vertex 6\n" + xyz;
    const std::string ell = "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n";
    const std::string face = "6 0 1 2 3 4 5\n";
    CHECK(area_of(read_ply(ply(vertices + "element face 1\n" + corners, ell + face), "")) == 3);
    CHECK(area_of(read_ply(ply("element face 1\n" + corners + vertices, face + ell), "")) == 3);
}

TEST_CASE("a PLY keeps its faces' texture coordinates, its colours and its attributes' capitals") {
    const std::string file =
        ply("element vertex 3\n" + xyz +
                "property uchar diffuse_red\nproperty uchar diffuse_green\nproperty uchar diffuse_blue\n"
                "property float Wear_0\nelement face 2\n" +
                corners + "property list uchar float texcoord\n",
            "-1 -1 0 1 2 3 .25\n1 -1 0 4 5 6 .25\n0 1 0 7 8 9 .25\n3 0 1 2 6 0 0 1 0 1 1\n3 0 1 2 6 0 0 1 0 .5 .5\n");
    const MeshData mesh = read_ply(file, "");
    CHECK(mesh.positions.size() == 4);
    CHECK(mesh.uvs[mesh.triangles[0][2]] == Vec2{1, 1});
    CHECK(mesh.uvs[mesh.triangles[1][2]] == Vec2{0.5f, 0.5f});
    CHECK((mesh.attributes.at(0).values == std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 7, 8, 9}));
    CHECK(mentions(refusal([&] { read_ply(replaced(file, "6 0 0 1 0 .5 .5", "4 0 0 1 0"), ""); }),
                   "has 4 texture coordinates"));
    const Folder folder;
    folder.write("a.ply", file);
    for (const std::string name : {"vertex_Wear", "vertex_wear"}) {
        const std::string paint =
            bsdf("diffuse", R"(<texture type="mesh_attribute" name="reflectance"><string name="name" value=")" + name +
                                R"("/></texture>)");
        const TestScene test(
            camera({0, 0, 1}, {}) + shape("ply", "", R"(<string name="filename" value="a.ply"/>)" + paint),
            {.integrator = "albedo"}, folder);
        CHECK(mean_of(test.render(1).picture()) == near(0.25, 1e-5));
    }
}

TEST_CASE("data after a PLY's elements gets a warning, and blank lines do not") {
    const std::string file =
        ply("element vertex 3\n" + xyz + "element face 1\n" + corners, "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\r\n\n");
    Warnings warnings;
    read_ply(file, "a.ply", &warnings.diagnostics);
    CHECK(warnings.text.empty());
    read_ply(file + "3 2 1 0\n", "a.ply", &warnings.diagnostics);
    CHECK(mentions(warnings.text, "a.ply: 7 bytes follow"));
}

TEST_CASE("an OBJ's continued lines, colours and stray values are read, and what is left out is named") {
    for (const char* end : {"\n", "\r\n", "\r"}) {
        Warnings warnings;
        const std::string text = square +
                                 "vt nan 0\nvn -1.#IND00 -1.#IND00 inf\nf 1 2\nsurf 0 1 0 1 1 2 3 4\nf 1/1/1 2/1/1 "
                                 "3/1/1\\\n 4/1/1\nwibble\n";
        const MeshData mesh = read_obj(replaced(text, "\n", end), "a.obj", &warnings.diagnostics);
        CHECK(area_of(mesh) == 4);
        CHECK((mesh.normals.at(0) == Vec3{} && mesh.uvs.at(0) == Vec2{}));
        for (const char* warning : {"a.obj:5: a texture coordinate", "a.obj:7: a face with fewer",
                                    "a.obj:8: its free-form", "a.obj:11: 'wibble'"})
            CHECK(mentions(warnings.text, warning));
    }
    for (const std::string face : {"f 1.9 2 3", "f 1 2x 3", "f 1 2 3,4", "f 1 2 3///"})
        CHECK(mentions(refusal([&] { read_obj(square + face, "a.obj"); }), "a.obj:5: a face's"));
    const MeshData painted = read_obj("v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0 0 .5 0\nf 3 2 1\n", "");
    CHECK((painted.attributes.at(0).values == std::vector<float>{0, 0.5f, 0, 1, 0, 0, 1, 1, 1}));
}

TEST_CASE("an OBJ with many materials, and as many normals at one vertex, has each of them") {
    // At this size the test ends only if loading is not quadratic in either.
    constexpr size_t count = 300'000;
    std::string text = square;
    for (size_t i = 1; i <= count; ++i) text += fmt::format("usemtl m{0}\nvn 0 {0} 1\nf 1//{0} 2//{0} 3//{0}\n", i);
    const ObjFile obj = read_obj_with_parts(text, "");
    CHECK(obj.mesh.normals.size() == 3 * count);
    CHECK(obj.materials.at(count - 1).line == 3 * count + 2);
}

TEST_CASE("a mesh in a survey's coordinates is rounded only once it is near the origin") {
    const std::array<Vec3d, 3> far{
        {{512000.01, 5412000.01, 0}, {512000.21, 5412000.01, 0}, {512000.01, 5412000.11, 0}}};
    std::string rows;
    std::string binary;
    for (const Vec3d& corner : far) {
        rows += fmt::format("{} {} 0\n", corner.x, corner.y);
        binary += bytes_of(corner);
    }
    const std::string elements = "element vertex 3\n" + xyz + "element face 1\n" + corners;
    const std::string obj = "v " + replaced(rows, "\n5", "\nv 5") + "f 1 2 3\n";
    const std::string face = bytes_of(std::array{0, 1, 2});
    for (MeshData mesh :
         {read_obj(obj, ""), read_ply(ply(elements, rows + "3 0 1 2\n"), ""),
          read_ply(replaced(ply(replaced(elements, "float", "double"), ""), "ascii", "binary_little_endian") + binary +
                       '\3' + face,
                   ""),
          read_serialized(
              serialized_of(bytes_of(0x2000u) + '\0' + bytes_of(uint64_t{3}) + bytes_of(uint64_t{1}) + binary + face),
              "", 0)}) {
        mesh.transform(translation({-512000, -5412000, 0}));
        CHECK(length(mesh.positions[2] - Vec3{0.01f, 0.11f, 0}) < 1e-7f);
    }
    const Folder folder;
    folder.write("far.obj", obj);
    const TestScene unmoved(
        camera({0, 0, 1}, {}) + white_sky + shape("obj", "", R"(<string name="filename" value="far.obj"/>)"), {},
        folder);
    CHECK(mentions(unmoved.warnings().at(0), "so far from the origin"));
}

TEST_CASE("max_smooth_angle keeps the edges that are sharper, and smooths the others") {
    const std::string roof = "v 0 -1 1\nv 0 1 1\nv 1 0 0\nv -1 0 0\nv 0 -1 1\nv 0 1 1\nf 1 3 2\nf 5 6 4\n";
    for (const auto& [degrees, ridge] : {std::pair(80.f, normalize(Vec3{1, 0, 1})), {100.f, {0, 0, 1}}}) {
        MeshData mesh = read_obj(roof, "");
        mesh.split_at_creases(degrees);
        mesh.compute_normals(Smoothing::angle);
        CHECK(length(mesh.normals[mesh.triangles[0][0]] - ridge) < 1e-5f);
    }
}

/// Holds a card of one material, and textures for it.
struct Model : Folder {
    explicit Model(const std::string& material, const std::string& vertices = square) {
        write("a.obj", "mtllib a.mtl\nusemtl m\n" + vertices + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
        write("a.mtl", "newmtl m\n" + material);
        write_image(*this / "half.exr", {1, 1, {0.5f}});
        write_image(*this / "normals.exr", {1, 1, {{0.7f, 0.5f, 1}}});
        // This is a TGA of one white pixel, whose alpha is 51.
        write("leaf.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\xff\xff\xff\x33", 22));
    }

    Spectrum albedo() const {
        return centre_of(render_file(*this / "a.obj", {.integrator = "albedo", .size = "5x5"}, 1024));
    }

    std::string converted() {
        std::string text;
        for (const NodePtr& shape :
             read_description({.file = *this / "a.obj"}, warnings.diagnostics).root->children_of_kind("shape"))
            text += mitsuba::text_of_element(shape);
        return text;
    }

    Warnings warnings;
};

TEST_CASE("a bare OBJ's colours follow Wavefront's rules") {
    CHECK(Model("Kd 0.5 1 1\nmap_Kd half.exr\n").albedo()[0] == near(0.25, 1e-4));
    CHECK(Model("map_Kd half.exr\n").albedo()[0] == near(0.5, 1e-4));
    CHECK(Model("Kd .2 .2 .2\nKs .5 .5 .5\nNs 50\nillum 1\n").albedo()[0] == near(0.2, 1e-4));
    CHECK(Model("Kd xyz 0.47523 0.5 0.54438\n").albedo()[2] == near(0.5, 1e-3));
    CHECK(Model("Kd 1 1 1\nmap_d leaf.tga\n").albedo()[0] == near(0.2, 0.1));
    CHECK(Model("Kd 1 1 1\nmap_d half.exr\n").albedo()[0] == near(0.5, 0.1));
    CHECK((Model("Kd 1 1 1\n", replaced(square, " 0\n", " 0 0 1 0\n")).albedo()[0] == 0));
    // Only another part's vertex has a colour.
    CHECK(Model("Kd .5 .5 .5\n", square + "v 0 0 0 1 0 0\n").albedo()[0] == near(0.5, 1e-4));
}

TEST_CASE("a bare OBJ has the glass, metal and normal maps that Blender writes, and names what it leaves out") {
    const auto has = [](const std::string& material, const std::string& part) {
        return mentions(Model(material).converted(), part);
    };
    CHECK(has("Kd 1 1 1\nNi 1.5\nd 1\nillum 2\nPr 0\nPm 0\nanisor 0\nTf 1 1 1\n", R"("spec_trans" value="1")"));
    CHECK(has("Ns 1000\nKd 1 1 1\nNi 1.5\nd 0.1\nillum 9\n", "dielectric"));
    CHECK(has("Ns 250\nKd 1 1 1\nNi 1.5\nd 0.3\nillum 9\n", "mask"));
    CHECK(!has("Kd 1 1 1\nNi 1.5\nTf 1 1 1\nillum 2\n", "spec_trans"));
    CHECK(has("Kd 1 1 1\nillum 3\nPr 0.25\nPm 1\n", R"("metallic" value="1")"));
    CHECK(!has("Kd 1 1 1\nNi 1.5\nTf 1 1 1\nillum 2\nPr 0.5\n", "spec_trans"));
    CHECK(has("map_Ke half.exr\n", "emitter"));
    CHECK(has("Pc x\nmap_Ks -s nan 1 half.exr\nmap_d a.obj\nmap_Ka C:\\maps\\\nKd 0.25 0 0\n", "0.25,0,0"));
    CHECK(has("map_Pr half.exr\n", R"(<texture type="bitmap" name="roughness")"));
    CHECK(has("Kd 1 1 1\nmap_Bump -bm 1.0 normals.exr\n", "normalmap"));
    Model rest("Kd spectral red.rfl\nbump half.exr\nmap_Ks half.exr\n");
    CHECK(!mentions(rest.converted(), "normalmap"));
    for (const char* warning : {"a.mtl:2: this 'kd'", "a.mtl:3: a 'bump' of heights", "a.mtl:4: 'map_ks' is left out"})
        CHECK(mentions(rest.warnings.text, warning));
}

TEST_CASE("the first release's checkpoint of a bare OBJ goes on with the material that it began with") {
    const Folder folder;
    std::filesystem::copy(project_file("tests/checkpoints/version-1"), folder.path());
    const double before = mean_of(decode(read_image(folder / "card.checkpoint.exr")));
    for (const char* line :
         {"resume card.checkpoint.exr --spp 128", "render card.obj --size 8x8 --repair-normals --resume --spp 256"}) {
        REQUIRE(run(folder, line).status == 0);
        CHECK(mean_of(decode(read_image(folder / "card.exr"))) == near(before, 0.01));
    }
    CHECK(mean_of(render_file(folder / "card.obj", {.size = "8x8"})) < 0.9 * before);
}

}  // namespace
}  // namespace nacre::test
