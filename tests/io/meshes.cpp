#include "app/job/running_render.h"
#include "core/geometry/mesh_data.h"
#include "io/mesh/mesh_readers.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

const std::vector<Vec3> square{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}};

/// Twice the area as a vector, which shows the winding too.
Vec3 vector_area(const MeshData& mesh) {
    Vec3 sum;
    for (const auto& [a, b, c] : mesh.triangles)
        sum += cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    return sum;
}

std::string ply_header(const std::string& format, const std::string& faces) {
    return "ply\r\nformat " + format +
           " 1.0\r\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement " + faces +
           " 1\nproperty list uchar int vertex_indices\nend_header\n";
}

TEST_CASE("OBJ polygons, relative indices and CRLF") {
    const MeshData mesh = read_obj(
        "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv\t2 1 0\r\nv 0 1 0 # last\r\nvt .5 1\r\nf 1/1 2/1 -2/1 -1/1\r\n", "");
    CHECK(mesh.positions == square);
    CHECK(vector_area(mesh) == Vec3{0, 0, 4});
    CHECK(mesh.uvs.at(3) == Vec2{0.5f, 1});
}

TEST_CASE("PLY in ASCII and both byte orders, with polygons and strips") {
    const std::string vertices = "0 0 0\n2 0 0\n2 1 0\n0 1 0\n";
    std::vector<std::string> files{ply_header("ascii", "face") + vertices + "4 0 1 2 3\n",
                                   ply_header("ascii", "tristrips") + vertices + "5 0 1 3 2 -1"};
    for (const bool big : {false, true}) {
        std::string& file = files.emplace_back(ply_header(big ? "binary_big_endian" : "binary_little_endian", "face"));
        for (const auto& [x, y, z] : square) file += bytes_of(x, big) + bytes_of(y, big) + bytes_of(z, big);
        file += '\4';
        for (int corner = 0; corner < 4; ++corner) file += bytes_of(corner, big);
        CHECK(mentions(refusal([&] { read_ply(file.substr(0, file.size() - 1), "cut.ply"); }), "cut.ply"));
    }
    for (const std::string& file : files) {
        CHECK(read_ply(file, "").positions == square);
        CHECK(vector_area(read_ply(file, "")) == Vec3{0, 0, 4});
    }
}

TEST_CASE("a binary PLY may mix triangles with other faces, and a wrong index among them is named") {
    std::string file = replaced(ply_header("binary_little_endian", "face"), "face 1", "face 3");
    for (const Vec3& corner : square) file += bytes_of(corner);
    file += '\3' + bytes_of(std::array{0, 1, 2}) + '\4' + bytes_of(std::array{0, 1, 2, 3}) + '\3';
    CHECK(vector_area(read_ply(file + bytes_of(std::array{0, 2, 3}), "")) == Vec3{0, 0, 8});
    CHECK(mentions(refusal([&] { read_ply(file + bytes_of(std::array{0, -1, 3}), ""); }), "vertex -1"));
}

TEST_CASE("a PLY's second list of faces, of several huge pages, leaves its first list whole") {
    constexpr size_t count = 500'000;
    const std::string faces = fmt::format("face {}", count);
    std::string file = replaced(ply_header("binary_little_endian", "face"), "face 1",
                                faces + "\nproperty list uchar int vertex_indices\nelement " + faces);
    for (const Vec3& corner : square) file += bytes_of(corner);
    const Triangle triangle{1, 2, 3};
    const std::string row = '\3' + bytes_of(triangle);
    for (size_t face = 0; face < 2 * count; ++face) file += row;
    CHECK((read_ply(file, "").triangles == std::vector(2 * count, triangle)));
}

TEST_CASE("a vertex's normal weighs its faces by angle or by area, and leaves out those with no area") {
    // At the origin meet a right angle of area 2 that faces +z, and half a right angle of area 1/2 that faces +x.
    MeshData corner;
    corner.positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 1, 0}, {0, 1, 1}};
    corner.triangles = {{0, 1, 2}, {0, 3, 2}, {3, 4, 0}};
    corner.compute_normals(Smoothing::angle);
    CHECK(length(corner.normals[0] - normalize(Vec3{1, 0, 2})) < 1e-6f);
    corner.compute_normals(Smoothing::area);
    CHECK(length(corner.normals[0] - normalize(Vec3{1, 0, 4})) < 1e-6f);
}

TEST_CASE("a large mesh's normals are those of its surface, whatever the threads") {
    constexpr uint32_t side = 300;
    MeshData bowl;
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const Vec2 at = Vec2{static_cast<float>(x), static_cast<float>(y)} * (1.f / side);
            bowl.positions.push_back({at.x, at.y, (sqr(at.x) + sqr(at.y)) / 2});
            const uint32_t i = y * side + x;
            if (x > 0 && y > 0)
                bowl.triangles.insert(bowl.triangles.end(), {{i - side - 1, i - side, i}, {i - side - 1, i, i - 1}});
        }
    }
    MeshData alone = bowl;
    with_threads(1, [&] { alone.compute_normals(Smoothing::angle); });
    with_threads(3, [&] { bowl.compute_normals(Smoothing::angle); });
    CHECK((bowl.normals == alone.normals));
    float worst = 0;
    for (size_t i = 0; i < bowl.normals.size(); ++i)
        worst =
            std::max(worst, length(bowl.normals[i] - normalize(Vec3{-bowl.positions[i].x, -bowl.positions[i].y, 1})));
    CHECK(worst < 1.f / side);
}

TEST_CASE("a serialized mesh") {
    std::string body = bytes_of(0x1000u) + std::string("name\0", 5) + bytes_of(uint64_t{4}) + bytes_of(uint64_t{2});
    for (const Vec3& corner : square) body += bytes_of(corner);
    body += bytes_of(std::array{0, 1, 2, 0, 2, 3});
    const std::string file = serialized_of(body);
    CHECK(vector_area(read_serialized(file, "", 0)) == Vec3{0, 0, 4});
    CHECK(mentions(refusal([&] { read_serialized(file, "", 1); }), "holds 1 meshes"));
}

}  // namespace
}  // namespace nacre::test
