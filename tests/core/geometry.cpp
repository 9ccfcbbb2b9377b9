#include "app/job/running_render.h"
#include "core/sampling/warp.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

const std::vector<std::string> placements{"", R"(<scale value="1e-4"/>)", R"(<scale value="1e4"/>)",
                                          R"(<translate x="1e4" y="-1e4" z="1e4"/>)"};
const std::string tilt = R"(<scale x="1" y="0.7" z="-1.3"/><rotate x="0.6" y="0.8" angle="33"/>)";

std::string instanced(const std::string& type, const std::string& steps) {
    return fmt::format(R"(<shape type="shapegroup" id="group"><shape type="{}"/></shape>)", type) +
           shape("instance", steps, R"(<ref id="group"/>)");
}

Surface surface_at(const Accelerator& geometry, const Ray& ray, const Hit& hit) {
    Surface surface;
    geometry.describe(ray, hit, surface);
    return surface;
}

TEST_CASE("a scene too large or too small for floats gets a warning") {
    for (const double scale : {1e-9, 1e-5, 1e8, 1e10}) {
        const TestScene test(camera({0, 0, 1}, {}) + white_sky +
                             shape("cube", fmt::format(R"(<scale value="{}"/>)", scale), ""));
        CHECK(test.warnings().size() == (scale < 1e-6 || scale > 1e9 ? 1 : 0));
    }
}

TEST_CASE("rays neither leak out of a closed shape nor hit the surface that they leave, at any scale") {
    std::string bvh;
    SUBCASE("in the best tree") { bvh = "quality"; }
    SUBCASE("in the fast tree") { bvh = "fast"; }
    SUBCASE("in the compact tree") { bvh = "compact"; }
    for (const std::string& placement : placements) {
        for (const std::string& solid : {shape("cube", tilt + placement, ""), shape("sphere", tilt + placement, ""),
                                         instanced("cube", tilt + placement), instanced("sphere", tilt + placement)}) {
            CAPTURE(solid);
            const TestScene test(camera({0, 0, 1}, {}) + solid, {.bvh = bvh});
            const Accelerator& geometry = test.scene().geometry();
            Rng rng(5);
            Ray ray{geometry.bounds().centre(), {0, 0, 1}};
            int leaks = 0;
            int speckles = 0;
            for (int bounce = 0; bounce < 100000 && leaks == 0; ++bounce) {
                const Hit hit = geometry.intersect(ray);
                if (!hit.found()) ++leaks;
                if (!hit.found()) continue;
                const Surface surface = surface_at(geometry, ray, hit);
                const Frame inwards = Frame::around(facing(surface.normal, -ray.direction));
                const Vec3 direction = inwards.to_world(sample_cosine_hemisphere(rng.uniform_2d()));
                // The shapes are convex, so nothing is in the way outside.
                if (geometry.occluded(surface.ray_towards(-direction, 0))) ++speckles;
                ray = surface.ray_towards(direction, 0);
            }
            CHECK(leaks == 0);
            CHECK(speckles == 0);
        }
    }
}

TEST_CASE("Embree finds the same hits by packet or singly, whatever threads built the tree") {
    Rng rng(8);
    std::string soup;
    for (int triangle = 0; triangle < 20000; ++triangle) {
        const Vec3 centre = sample_sphere(rng.uniform_2d()) * rng.uniform();
        for (int corner = 0; corner < 3; ++corner) {
            const auto [x, y, z] = centre + sample_sphere(rng.uniform_2d()) * 0.03f;
            soup += fmt::format("v {} {} {}\n", x, y, z);
        }
        // Each is there twice, which makes every hit a tie.
        soup += "f -1 -2 -3\nf -1 -2 -3\n";
    }
    std::vector<Ray> rays(20001);
    for (Ray& ray : rays) ray = {sample_sphere(rng.uniform_2d()), sample_sphere(rng.uniform_2d())};
    const Folder folder;
    folder.write("soup.obj", soup);
    std::vector<std::vector<std::pair<uint32_t, float>>> results;
    for (const int threads : {1, 7}) {
        with_threads(threads, [&] {
            const TestScene test(
                camera({0, 0, 1}, {}) + R"(<shape type="obj"><string name="filename" value="soup.obj"/></shape>)", {},
                folder);
            std::vector<Hit> hits(rays.size());
            const auto record = [&] {
                auto& result = results.emplace_back();
                for (const Hit& hit : hits) result.emplace_back(hit.found() ? hit.primitive : Hit::none, hit.distance);
            };
            test.scene().geometry().intersect(rays, hits, false);
            record();
            std::ranges::transform(rays, hits.begin(),
                                   [&](const Ray& ray) { return test.scene().geometry().intersect(ray); });
            record();
        });
    }
    CHECK(std::ranges::count_if(results[0], [](const auto& hit) { return hit.first != Hit::none; }) > 2000);
    for (const auto& result : results) CHECK((result == results[0]));
}

TEST_CASE("each shape's light samples follow its density") {
    const Folder folder;
    folder.write("triangle.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    const std::string file = R"(<string name="filename" value="triangle.obj"/>)";
    for (const std::string& lamp :
         {shape("rectangle", "", ""), shape("disk", tilt, ""), shape("obj", tilt, file),
          shape("sphere", R"(<translate z="-0.5"/>)", ""), shape("sphere", R"(<scale x="2" y="3" z="4"/>)", ""),
          shape("cylinder", R"(<scale value="2"/>)", "")}) {
        CAPTURE(lamp);
        TestScene test(camera({0, 0, 1}, {}) + lamp, {}, folder);
        const auto& solid =
            test.loaded().builder().build<Shape>(*test.loaded().description().root->children_of_kind("shape")[0]);
        const Vec3 from{0.3f, 0.2f, 0.9f};
        const auto draw = [&](Rng& rng) -> std::optional<Vec3> {
            Surface surface;
            if (solid.sample_from(0, from, rng.uniform_2d(), {}, surface) == 0) return std::nullopt;
            return normalize(surface.position - from);
        };
        const auto pdf = [&](const Vec3& direction) {
            const Ray ray{from, direction};
            const Hit hit = test.scene().geometry().intersect(ray);
            return hit.found() ? solid.pdf_from(from, surface_at(test.scene().geometry(), ray, hit)) : 0;
        };
        CHECK(direction_excess(draw, pdf) < chi_square_limit);
        CHECK(
            direction_excess(draw, [&](const Vec3& w) { return pdf(w) * (1 + 0.5 * w.x); }, 40000) > chi_square_limit);
    }
}

TEST_CASE("a camera connects to a point at the film position whose ray reaches it") {
    for (const char* sensor :
         {R"(type="perspective"><float name="fov" value="50"/>)", R"(type="orthographic">)",
          R"(type="thinlens"><float name="aperture_radius" value="0.2"/><float name="focus_distance" value="3"/>)"}) {
        const TestScene test(fmt::format(
            R"(<sensor {}<transform name="to_world"><lookat origin="1,2,3" target="0,0,0" up="0,1,0"/></transform></sensor>)",
            sensor));
        const Camera& lens = test.scene().camera();
        const auto connection = lens.connect(lens.ray({0.2f, 0.7f}, {0.3f, 0.9f}).at(5), {0.3f, 0.9f});
        REQUIRE(connection);
        CHECK(connection->film.x == near(0.2, 1e-4));
        CHECK(connection->film.y == near(0.7, 1e-4));
    }
}

}  // namespace
}  // namespace nacre::test
