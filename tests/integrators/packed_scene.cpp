// Surfaces and lights in packs, against the same one at a time.

#include "integrators/wavefront/packed_scene.h"

#include "core/geometry/triangle_mesh.h"
#include "core/sampling/warp.h"
#include "io/image/image_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Vec3 point_within(Rng& rng, float radius) { return sample_cap(rng.uniform_2d(), 2) * (radius * rng.uniform()); }

Vec2Pack uniform_pairs(Rng& rng) {
    const auto draw = [&](uint32_t) { return rng.uniform(); };
    return {Floats::generate(draw), Floats::generate(draw)};
}

/// Of each kind of shape that packs treat in a way of its own. All of them glow.
std::string still_life(const Folder& folder) {
    folder.write("bent.obj",
                 "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 1\nvn 0 0 1\nvn 0.6 0 0.8\nvt 0 0\nvt 1 0.3\nvt 0.2 1\n"
                 "f 1/1/1 2/2/2 3/3/1\nf 2/2/2 4/1/2 3/3/1\n");
    const auto lamp = [](double radiance) {
        return glow(radiance) + bsdf("diffuse", R"(<texture type="checkerboard" name="reflectance"/>)");
    };
    return camera({0, 0, 1}, {}) + shape("cube", R"(<rotate x="1" angle="20"/><translate x="-2"/>)", lamp(1)) +
           shape("rectangle", R"(<scale x="-1" y="2"/><translate z="-2"/>)", lamp(2)) +
           shape("sphere", R"(<translate y="-2"/>)", lamp(3)) + shape("disk", R"(<translate z="2"/>)", lamp(4)) +
           shape("obj", "", R"(<string name="filename" value="bent.obj"/>)" + lamp(5));
}

TEST_CASE("a pack of rays meets the surfaces that each ray meets") {
    const Folder folder;
    const TestScene test(still_life(folder), {}, folder);
    const Accelerator& geometry = test.scene().geometry();
    const SurfaceReader reader(geometry);
    Rng rng(1);
    int found = 0;
    for (int i = 0; i < 300; ++i) {
        RayPack rays{};
        for (uint32_t lane = 0; lane < pack_size; ++lane)
            rays.set(lane, {point_within(rng, 3), sample_cap(rng.uniform_2d(), 2), 4});
        HitPack hits{};
        std::array<Obstacle, pack_size> obstacles{};
        geometry.intersect({&rays, 1}, pack_size, {&hits, 1}, false);
        geometry.find_obstacles({&rays, 1}, obstacles);
        SurfacePack pack;
        TangentsPack tangents;
        reader.describe(rays, hits, reader.shapes_of(hits), hits.found(), {.uv = true}, pack, tangents);
        for (uint32_t lane = 0; lane < pack_size; ++lane) {
            const Hit hit = geometry.intersect(rays[lane]);
            REQUIRE(hits.shape[lane] == hit.shape);
            CHECK((obstacles[lane] == Obstacle::opaque) == hit.found());
            if (!hit.found()) continue;
            Surface alone;
            geometry.describe(rays[lane], hit, alone);
            ++found;
            CHECK(length(pack[lane].position - alone.position) + length(pack[lane].normal - alone.normal) +
                      length(lane_of(pack.shading_normal, lane) - alone.shading_normal) <
                  1e-4);
            CHECK(std::abs(pack.uv.x[lane] - alone.uv.x) + std::abs(pack.uv.y[lane] - alone.uv.y) < 1e-4);
            CHECK(pack.clearance[lane] / alone.clearance == near(1, 1e-2));
        }
    }
    CHECK(found > 100);
}

TEST_CASE("packs find no crack in a small closed mesh, and never hit the face that they leave") {
    for (const double size : {1e-4, 1.0, 1e4}) {
        const TestScene test(
            camera({0, 0, 1}, {}) +
            shape("cube",
                  fmt::format(R"(<rotate x="0.6" z="0.8" angle="33"/><translate x="7"/><scale value="{}"/>)", size),
                  ""));
        const Accelerator& geometry = test.scene().geometry();
        const MeshData& mesh = dynamic_cast<const TriangleMesh&>(*geometry.items()[0].shape).data();
        const SurfaceReader reader(geometry);
        Rng rng(4);
        uint32_t leaks = 0;
        uint32_t self_hits = 0;
        for (int i = 0; i < 3000; ++i) {
            RayPack rays{};
            for (uint32_t lane = 0; lane < pack_size; ++lane) {
                // Each ray aims from within at an edge, and every other one at a corner.
                const Triangle& face = mesh.triangles[rng.bits() % mesh.triangles.size()];
                const Vec3 target = mix(mesh.positions[face[i % 3]], mesh.positions[face[(i + 1) % 3]],
                                        lane % 2 == 0 ? rng.uniform() : 0);
                const Vec3 origin = (Vec3{7, 0, 0} + point_within(rng, 0.9f)) * static_cast<float>(size);
                rays.set(lane, {origin, normalize(target - origin)});
            }
            HitPack hits{};
            geometry.intersect({&rays, 1}, pack_size, {&hits, 1}, false);
            leaks += std::popcount((lanes_before(0, pack_size) && !hits.found()).bits());

            SurfacePack surface;
            TangentsPack tangents;
            reader.describe(rays, hits, reader.shapes_of(hits), hits.found(), {}, surface, tangents);
            rays.direction = facing(generic::sample_cap(uniform_pairs(rng), Floats(2)), surface.normal);
            rays.origin = generic::offset_ray_origin(surface, rays.direction);
            geometry.intersect({&rays, 1}, pack_size, {&hits, 1}, false);
            self_hits += std::popcount(hits.found().bits());
        }
        CHECK(leaks == 0);
        CHECK(self_hits == 0);
    }
}

TEST_CASE("lamps in packs give the samples that their lights give") {
    const Folder folder;
    const TestScene test(still_life(folder), {}, folder);
    const LightSet& lights = test.scene().lights();
    const Lamps lamps(lights, false);
    Rng rng(2);
    std::vector<int> served(lights.source_count());
    for (int i = 0; i < 1000; ++i) {
        const Uints items = to_index(uniform_pairs(rng).x * static_cast<float>(lights.tree().size()));
        const Vec3 from = point_within(rng, 20);
        const Vec2Pack u = uniform_pairs(rng);
        LightSamplePack pack{};
        lamps.sample(items, Vec3Pack(from), u, pack).for_each([&](uint32_t lane) {
            const LightSet::Choice choice = lights.tree_item(items[lane]);
            const auto alone = choice.sample(from, u[lane], 0);
            REQUIRE((pack.pdf[lane] > 0) == (alone && !alone->radiance.is_black()));
            if (!(pack.pdf[lane] > 0)) return;
            ++served[choice.source];
            CHECK(length(pack[lane].target->position - alone->target->position) < 1e-3);
            CHECK(pack.pdf[lane] == near(alone->pdf, 2e-3));
            CHECK(pack.radiance[lane].mean() == alone->radiance.mean());
        });
    }
    // These are the cube, the rectangle, the sphere and the disk.
    CHECK(std::min({served[0], served[1], served[2], served[3]}) > 30);
}

TEST_CASE("a sky in packs is its light, and tells the numbers from which it gives a direction") {
    const Folder folder;
    Picture map{600, 300, {}};
    for (uint32_t i = 0; i < 600 * 300; ++i)
        map.pixels.emplace_back(i % 600 < 300 ? 1 : 0.1f + 9 * pow5(bits_to_unit(mix_bits(i))));
    write_image(folder / "sky.exr", map);
    const std::string envmap = R"(<emitter type="envmap"><string name="filename" value="sky.exr"/>
        <transform name="to_world"><rotate x="0.6" y="0.8" angle="50"/></transform></emitter>)";
    for (const std::string& emitter : {white_sky, envmap}) {
        const TestScene test(camera({0, 0, 1}, {}) + emitter, {}, folder);
        const auto& sky = dynamic_cast<const Environment&>(*test.scene().lights().parts(0)[0]);
        const PackedSky packed(sky);
        Rng rng(3);
        // Rounding may carry a direction into the next texel.
        uint32_t strays = 0;
        for (int i = 0; i < 200; ++i) {
            const Vec2Pack u = uniform_pairs(rng);
            const PackedSky::View drawn = packed.sample(u);
            const PackedSky::View seen = packed.look(drawn.direction);
            for (uint32_t lane = 0; lane < pack_size; ++lane) {
                const auto [radiance, pdf] = sky.look(lane_of(drawn.direction, lane));
                const bool holds =
                    drawn.pdf[lane] == near(pdf, 1e-3) && seen.pdf[lane] == near(pdf, 1e-3) &&
                    std::abs(seen.numbers.x[lane] - u.x[lane]) + std::abs(seen.numbers.y[lane] - u.y[lane]) < 1e-3;
                strays += holds ? 0 : 1;
                CHECK(drawn.radiance[lane].mean() == near(radiance.mean(), 1e-2));
                CHECK(seen.radiance[lane].mean() == near(radiance.mean(), 1e-2));
            }
        }
        CHECK(strays <= 2);
    }
}

}  // namespace
}  // namespace nacre::test
