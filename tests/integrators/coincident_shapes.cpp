// Shapes that lie in one plane.

#include "integrators/renderer.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// The second leaves no plane on an axis, so that the two shapes round differently.
const std::vector<std::string> turns{"",
                                     R"(<rotate x="0.48" y="0.6" z="0.64" angle="37"/><translate x="3.3" z="-7.1"/>)"};

/// Looks from a point at the origin of a scene that has been turned.
std::string turned_camera(const Vec3d& origin, double width, const std::string& turn) {
    std::string sensor = camera(origin, {}, width);
    return sensor.insert(sensor.find("</transform>"), turn);
}

TEST_CASE("a rug hides its floor from every ray, whichever is listed first") {
    for (const std::string& turn : turns) {
        const std::string floor = shape("rectangle", R"(<scale value="30"/>)" + turn, bsdf("diffuse:reflectance=0.2"));
        for (const char* type : {"rectangle", "disk"}) {
            const std::string rug =
                shape(type, R"(<rotate z="1" angle="10"/>)" + turn, bsdf("diffuse:reflectance=0.8"));
            for (const std::string& shapes : {floor + rug, rug + floor}) {
                INFO(shapes);
                const std::string scene = turned_camera({1, 2, 3}, 1, turn) + white_sky + shapes;
                for (const char* integrator : {"naive", "albedo"})
                    CHECK(brightness(scene, integrator, 64) == near(0.8, 1e-3));
                CHECK(brightness(scene, "nee", 1024) == near(0.8, 0.005));
            }
        }
    }
}

TEST_CASE("a rug shows in a room that is a cube whose normals point outwards") {
    const std::string room =
        shape("cube", R"(<scale value="5"/><translate z="5"/>)", bsdf("twosided", bsdf("diffuse:reflectance=0.2")));
    const std::string rug = shape("rectangle", "", bsdf("diffuse:reflectance=0.8"));
    for (const std::string& shapes : {room + rug, rug + room})
        CHECK(brightness(camera({1, 2, 3}, {}, 1) + shapes, "albedo", 16) == near(0.8, 1e-5));
}

TEST_CASE("glass solids that touch face to face get a warning, and those that overlap get none") {
    for (const double apart : {2.0, 1.9}) {
        const TestScene test(
            camera({0, 0, 9}, {}) + white_sky + shape("cube", "", bsdf("dielectric")) +
            shape("cube", fmt::format(R"(<scale x="0.5" y="0.5"/><translate z="{}"/>)", apart), bsdf("dielectric")));
        CHECK(test.warnings().size() == (apart == 2 ? 1 : 0));
    }
}

TEST_CASE("a lamp that is flush with its ceiling shines alike under every integrator") {
    for (const std::string& turn : turns) {
        const std::string overhead = R"(<rotate x="1" angle="180"/><translate z="2"/>)" + turn;
        const std::string room = turned_camera({1, 0, 0.2}, 1e-3, turn) + shape("rectangle", turn, bsdf("diffuse")) +
                                 shape("rectangle", R"(<scale value="40"/>)" + overhead, bsdf("diffuse:reflectance=0"));
        // These are the irradiances under a square, by Lambert's formula, and under a disk.
        for (const auto& [type, irradiance] :
             {std::pair("rectangle", 4 / std::sqrt(5) * std::atan(1 / std::sqrt(5))), std::pair("disk", pi / 5.)}) {
            for (const char* integrator :
                 {"naive", "nee", "mis", "guided", "bdpt", "whitted", "sppm:photon_count=10"}) {
                INFO(turn, std::string(type), " ", std::string(integrator));
                CHECK(brightness(room + shape(type, overhead, glow(1)), integrator, 1024) ==
                      near(irradiance / (2 * pi), 0.01));
            }
        }
    }
}

TEST_CASE("a lamp that is hidden from the camera leaves its ceiling in view, and lamps back to back both shine") {
    const std::string from_above = camera({0.1, 0.2, 3}, {}, 1);
    const std::string lamp = shape("rectangle", "", glow(3));
    const std::string ceiling = shape("rectangle", R"(<scale value="4"/>)", bsdf("diffuse:reflectance=0.3"));
    CHECK(brightness(from_above + lamp + ceiling, "albedo:hide_emitters=true", 4) == near(0.3, 1e-5));
    const std::string back = shape("rectangle", R"(<rotate x="1" angle="180"/>)", glow(5));
    CHECK(brightness(from_above + lamp + back, "mis", 16) == near(3, 1e-3));
    CHECK(brightness(camera({0.1, 0.2, -3}, {}, 1) + lamp + back, "mis", 16) == near(5, 1e-3));
}

TEST_CASE("triangles that overlap within one mesh resume and shard to the bit") {
    // The second sheet has other texture coordinates, and the mesh is one shape, so only Embree settles these ties.
    const Folder folder;
    std::string sheets;
    for (int i = 0; i < 2 * 49; ++i) {
        const int row = i % 49 / 7;
        const double size = i < 49 ? 0.5 : 0.3;
        for (const int corner : {0, 1, 3, 2})
            sheets += fmt::format("v {} {} 0\n", (i % 7 - 3.5 + corner % 2) * size, (row - 3.5 + (corner >> 1)) * size);
        sheets += fmt::format("vt {} 0.25\nf -4/-1 -3/-1 -2/-1 -1/-1\n", i < 49 ? 0.25 : 0.75);
    }
    folder.write("sheets.obj", sheets);
    const std::string scene = camera({1, -4, 2}, {}, 3) + white_sky +
                              shape("obj", "",
                                    R"(<string name="filename" value="sheets.obj"/>)" +
                                        bsdf("diffuse", R"(<texture type="checkerboard" name="reflectance"/>)"));
    TestScene test(scene, {.size = "48x48"}, folder);
    const auto advance = [&](FilmState state, Shard shard) {
        Film film(std::move(state));
        Renderer(test.scene(), test.loaded().integrator(), {shard}).render(film, {.samples = 32});
        return film.at_rest();
    };
    const FilmState whole = test.render(32);
    CHECK((advance(test.render(21), {}) == whole));
    FilmState merged = advance(FilmState(whole.layout), {0, 2});
    merged.merge(advance(FilmState(whole.layout), {1, 2}));
    CHECK((merged.picture().pixels == whole.picture().pixels));
}

}  // namespace
}  // namespace nacre::test
