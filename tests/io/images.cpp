#include "io/files.h"
#include "io/image/image_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

TEST_CASE("images come back as they were written") {
    Picture ramp{31, 17, {}};
    for (int i = 0; i < 31 * 17; ++i)
        ramp.pixels.emplace_back(0.3f + static_cast<float>(i % 31) / 200, 0.2f + static_cast<float>(i) / 3000, 0.25f);
    const Folder folder;
    for (const auto& [name, tolerance] :
         std::map<std::string, float>{{"a.exr", 0}, {"a.PNG", 0.005f}, {"a.jpg", 0.02f}}) {
        write_image(folder / name, ramp, {{"nacre:spp", "12"}});
        const Picture back = decode(read_image(folder / name));
        REQUIRE(back.pixels.size() == ramp.pixels.size());
        float worst = 0;
        for (size_t i = 0; i < back.pixels.size(); ++i)
            worst = std::max(worst, max(back.pixels[i] - ramp.pixels[i], ramp.pixels[i] - back.pixels[i]).largest());
        CHECK(worst <= tolerance);
    }
    CHECK(read_metadata(folder / "a.exr").at("nacre:spp") == "12");
    CHECK_THROWS_AS(write_image(folder / "absent/a.exr", ramp), OutputError);
}

TEST_CASE("an 8-bit texture is sRGB unless it is raw") {
    const Folder folder;
    write_image(folder / "grey.png", {1, 1, {0.21586f}});  // Code 128.
    for (const bool raw : {false, true}) {
        const std::string texture =
            fmt::format(R"(<texture type="bitmap" name="reflectance"><string name="filename" value="grey.png"/>
            <boolean name="raw" value="{}"/></texture>)",
                        raw);
        const TestScene test(camera({0, 0, 1}, {}) + shape("rectangle", "", bsdf("diffuse", texture)),
                             {.integrator = "albedo"}, folder);
        CHECK(mean_of(test.render(1).picture()) == near(raw ? 128. / 255 : 0.21586, 1e-4));
    }
}

}  // namespace
}  // namespace nacre::test
