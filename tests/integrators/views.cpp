#include <fmt/format.h>

#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

TEST_CASE("bvh draws one box round everything at depth 0, and one round each shape at depth 1") {
    const std::string balls = camera({0, 0, 9}, {}, 8) + shape("sphere", R"(<translate y="-2"/>)", "") +
                              shape("sphere", R"(<translate y="2"/>)", "");
    const auto picture_at = [&](int depth) {
        return TestScene(balls, {.integrator = fmt::format("bvh:depth={}", depth), .size = "64x64"})
            .render(4)
            .picture();
    };
    // The picture has x up. Row 24 lies just inside the boxes, and column 32 lies between the balls.
    CHECK(picture_at(0).at(32, 24).largest() > 0.1);
    CHECK(picture_at(1).at(32, 24).largest() == 0);
    CHECK(picture_at(1).at(10, 24).largest() > 0.1);
}

}  // namespace
}  // namespace nacre::test
