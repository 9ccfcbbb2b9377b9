#include <zlib.h>

#include "core/geometry/mesh_data.h"
#include "io/mesh/mesh_readers.h"
#include "tests/support/scenes.h"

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

template <class Number>
std::string bytes_of(Number number, bool big_endian = false) {
    const auto raw = std::bit_cast<std::array<char, sizeof number>>(number);
    return big_endian ? std::string(raw.rbegin(), raw.rend()) : std::string(raw.begin(), raw.end());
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

TEST_CASE("a serialized mesh") {
    std::string body = bytes_of(0x1000u) + std::string("name\0", 5) + bytes_of(uint64_t{4}) + bytes_of(uint64_t{2});
    for (const Vec3& corner : square) body += bytes_of(corner);
    body += bytes_of(std::array{0, 1, 2, 0, 2, 3});
    std::string packed(1000, '\0');
    uLongf size = packed.size();
    REQUIRE(compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(body.data()),
                     body.size()) == Z_OK);
    const std::string file = bytes_of(0x0004041Cu) + packed.substr(0, size) + bytes_of(uint64_t{0}) + bytes_of(1u);
    CHECK(vector_area(read_serialized(file, "", 0)) == Vec3{0, 0, 4});
    CHECK(mentions(refusal([&] { read_serialized(file, "", 1); }), "holds 1 meshes"));
}

}  // namespace
}  // namespace nacre::test
