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

}  // namespace
}  // namespace nacre::test
