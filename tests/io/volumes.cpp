// Voxel grids, and the ways in which scenes spell media.

#include "core/medium/volume.h"
#include "io/files.h"
#include "tests/support/media.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

const std::string view = camera({0, 0, 5}, {}) + white_sky;

std::string cloud(const std::string& volumes) {
    return view + shape("cube", "", bsdf("null") + smoke("scale=1", volumes));
}

/// Reads the scene's first volume at some points.
std::vector<float> values_at(const std::string& volume, const Folder& folder, const std::vector<Vec3>& points) {
    TestScene test(view + volume, {}, folder);
    const auto& built =
        test.loaded().builder().build<media::Volume>(*test.scene().root().children_of_kind("volume")[0]);
    std::vector<float> values;
    values.reserve(points.size());
    for (const Vec3& point : points) values.push_back(built.at(point)[2]);
    return values;
}

/// Loads a file of Mitsuba 0.6, and gives its picture's colour.
Spectrum old_colour(const std::string& medium, const Folder& folder) {
    folder.write("old.xml", R"(<scene version="0.6.0">)" + shape("cube", "", medium) + "</scene>");
    return colour_of(view + R"(<include filename="old.xml"/>)", "mis", 16, folder);
}

TEST_CASE("a .vol's voxels are blended across bricks, wrapped and decoded as Mitsuba has them") {
    const Folder folder;
    std::vector<float> linear;
    for (int i = 0; i < 10 * 16 * 20; ++i) {
        const std::array voxel{i % 10, i / 10 % 16, i / 160};
        linear.push_back(static_cast<float>(voxel[0] + 10 * voxel[1] + 100 * voxel[2]));
    }
    folder.write("a.vol", vol_of({10, 16, 20}, linear));
    Rng rng(1);
    std::vector<Vec3> points(200);
    for (Vec3& point : points)
        point = {0.05f + 0.9f * rng.uniform(), 0.05f + 0.9f * rng.uniform(), 0.05f + 0.9f * rng.uniform()};
    const std::vector<float> found = values_at(grid("", "a.vol"), folder, points);
    for (size_t i = 0; i < points.size(); ++i)
        CHECK(found[i] == near(10 * points[i].x + 160 * points[i].y + 2000 * points[i].z - 55.5, 1e-4));

    const std::string floats = vol_of({2, 1, 1}, {0, 1});
    const auto encoded = [&](int32_t encoding, const std::string& values) {
        return floats.substr(0, 48).replace(4, 4, bytes_of(encoding)) + values;
    };
    const std::vector<Vec3> along{{0.375f, 0, 0}, {1.25f, 0, 0}, {1.75f, 0, 0}};
    const auto read = [&](const std::string& bytes, const std::string& options) {
        folder.write("b.vol", bytes);
        return values_at(element("volume", "", "gridvolume:filename=b.vol" + options), folder, along);
    };
    CHECK(read(floats, "") == std::vector<float>{0.25f, 1, 1});
    CHECK(read(floats, ":wrap_mode=repeat") == std::vector<float>{0.25f, 0, 1});
    CHECK(read(floats, ":wrap_mode=mirror:filter_type=nearest") == std::vector<float>{0, 1, 0});
    CHECK(read(floats, ":voxels_on_faces=true")[0] == 0.375f);
    CHECK(read(encoded(2, bytes_of(0x3c000000u)), "") == read(floats, ""));
    CHECK(read(encoded(3, bytes_of(uint16_t{0xff00})), "") == read(floats, ""));

    const std::string texture =
        element("texture", "reflectance", "volume", grid("volume", "b.vol", R"(<translate x="-0.375"/>)"));
    CHECK(colour_of(view + shape("rectangle", "", bsdf("diffuse", texture)), "albedo", 4, folder)[0] ==
          near(0.25, 0.002));
}

TEST_CASE("an OpenVDB file gives its voxels and tiles in their own place" * doctest::skip(!NACRE_HAS_OPENVDB)) {
    const Folder folder;
    const std::string bytes(MappedFile(project_file("tests/io/data/grids.vdb")).bytes());
    folder.write("é.vdb", bytes);
    const auto read = [&](const std::string& options, const std::vector<Vec3>& points) {
        return values_at(element("volume", "", "gridvolume:filename=é.vdb" + options), folder, points);
    };
    // tests/io/data/make_grids.py says what the file holds.
    CHECK(read("", {{0.5f, 0.5f, 1.5f}, {0.25f, 0.5f, 1.5f}, {10, 2, 2}, {6, 2, 2}, {99, 0, 0}}) ==
          std::vector<float>{4, 2, 3, 0, 0});
    CHECK(read(":grid=colour", {{1, 1, 1}}) == std::vector<float>{0.75f});
    CHECK(colour_of(camera({10, 2, 20}, {10, 2, 0}) + white_sky +
                        shape("cube", R"(<scale value="15"/>)",
                              bsdf("null") + smoke("albedo=0:scale=0.1", grid("sigma_t", "é.vdb"))),
                    "mis", 256, folder)[0] == near(std::exp(-1.2), 0.01));

    CHECK(mentions(refusal([&] { read(":grid=heat", {}); }), "one of: density, colour, distance"));
    CHECK(mentions(refusal([&] { read(":grid=distance", {}); }), "level set"));
    for (size_t length = 0; length < bytes.size(); length += bytes.size() / 40) {
        folder.write("é.vdb", bytes.substr(0, length));
        CHECK(mentions(refusal([&] { read("", {}); }), "é.vdb"));
    }
}

TEST_CASE("a bad grid is refused with its file and the cause") {
    const Folder folder;
    const auto cause = [&](const std::string& bytes, const std::string& name = "sigma_t") {
        folder.write("bad.vol", bytes);
        const std::string message = refusal([&] { TestScene(cloud(grid(name, "bad.vol")), {}, folder); });
        CHECK(mentions(message, "bad.vol"));
        return message;
    };
    CHECK(mentions(cause(vol_of({2, 2, 1}, {1, 2, 3})), "need 16 bytes, but it holds 12"));
    CHECK(mentions(cause(vol_of({1, 1, 1}, {1, 2, 3})), "need 4 bytes, but it holds 12"));
    CHECK(mentions(cause(vol_of({2, -1, 1}, {})), "2 x -1 x 1"));
    CHECK(mentions(cause(vol_of({4096, 4096, 4096}, {})), "at most 8589934592"));
    CHECK(mentions(cause(vol_of({1, 1, 1}, {1, 2}, 2)), "2 channels"));
    CHECK(mentions(cause(vol_of({1, 2, 1}, {1, NAN})), "voxel 0, 1, 0 holds nan"));
    CHECK(mentions(cause(vol_of({1, 1, 2}, {1, -3})), "voxel 0, 0, 1 of bad.vol holds -3"));
    CHECK(mentions(cause(vol_of({1, 1, 1}, {1.5f}), "albedo"), "holds 1.5, but it must be from 0 to 1"));
    CHECK(mentions(cause("solid cube"), "neither"));

    folder.write("dense.vol", vol_of({1, 1, 1}, {1e9f}));
    const auto refused = [&](const std::string& elements) { return refusal([&] { TestScene(elements, {}, folder); }); };
    CHECK(mentions(refused(cloud(grid("sigma_t", "dense.vol"))), "optical depth of 1e+09"));
    CHECK(mentions(refused(cloud(grid("sigma", "dense.vol"))), "named one of sigma_t"));
    CHECK(
        mentions(refused(view + fog("scale=1", grid("sigma_t", "dense.vol"))), "belongs in a medium 'heterogeneous'"));
    CHECK(mentions(TestScene(view + shape("cube", "", fog("scale=1"))).warnings().at(0), "hides its medium"));
    CHECK(mentions(TestScene(view + shape("cube", "", bsdf("null") + fog("scale=1e8"))).warnings().at(0), "precision"));
    CHECK(mentions(refused(view + fog("sigma_t=1:sigma_s=1")), "no mixture"));
    CHECK(mentions(refused(view + fog("material=cheese")), "wholemilk"));
    CHECK(mentions(refused(view + shape("cube", "", bsdf("subsurface") + fog("scale=1"))), "one interior"));
}

TEST_CASE("the media of Mitsuba 0.6 mean what their twins do") {
    const Folder folder;
    const auto twin = [&](const std::string& medium) {
        return colour_of(view + shape("cube", "", bsdf("null") + medium), "mis", 16, folder);
    };
    const std::string forwards = element("phase", "", "hg:g=0.5");
    check_colour(old_colour(fog("sigmaA=0.25:sigmaS=1.5,3.5,0.5:g=0.5", forwards), folder),
                 twin(fog("sigma_t=1,2,0.5:albedo=0.75,0.875,0.5", forwards)), 1e-4);
    check_colour(old_colour(fog("material=Ketchup:scale=0.01"), folder), twin(fog("material=ketchup")), 1e-3);
    const std::string both = forwards + element("phase", "", "isotropic");
    check_colour(
        old_colour(fog("sigmaT=1:albedo=0.5", element("phase", "", "mixturephase:weights=0.75,0.25", both)), folder),
        twin(fog("albedo=0.5", element("phase", "", "blendphase:weight=0.25", both))), 1e-4);

    // The file's box runs from -1 to 1, and its two voxels lie on the faces.
    folder.write("a.vol", vol_of({1, 1, 2}, {0, 1}).replace(24, 12, bytes_of(std::array{-1.f, -1.f, -1.f})));
    const std::string cached =
        element("volume", "density", "volcache", element("volume", "", "gridvolume:filename=a.vol"));
    CHECK(old_colour(smoke("method=woodcock", cached + element("volume", "albedo", "constvolume:value=0")),
                     folder)[0] == near(std::exp(-1), 0.1));
}

}  // namespace
}  // namespace nacre::test
