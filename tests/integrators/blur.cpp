#include <fmt/format.h>

#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

std::string sensor(const std::string& type, const std::string& contents, int size) {
    return fmt::format(R"(<sensor type="{0}"><float name="fov" value="30"/>{1}<film type="hdrfilm"><rfilter type="box"/>
        <integer name="width" value="{2}"/><integer name="height" value="{2}"/></film></sensor>)",
                       type, contents, size);
}

/// A ball on a wall, lit by a glowing cube and a point, of which the one that `mover` names has keyframes. With a
/// time, it instead stands where it is then.
std::string stage(const std::string& mover, std::optional<double> time) {
    const auto placed = [&](const std::string& name, const std::string& steps) {
        const auto at = [&](double t) {
            return steps + fmt::format(R"(<translate x="{}"/>)", name == mover ? 0.8 * t : 0);
        };
        if (time || name != mover) return R"(<transform name="to_world">)" + at(time.value_or(0)) + "</transform>";
        return fmt::format(R"(<animation name="to_world"><transform time="0">{}</transform>
                              <transform time="1">{}</transform></animation>)",
                           at(0), at(1));
    };
    return sensor("perspective",
                  R"(<float name="shutter_close" value="1"/>)" + placed("camera", R"(<translate z="-5"/>)"), 12) +
           R"(<shape type="sphere">)" + placed("ball", R"(<scale value="0.5"/><translate x="-0.4"/>)") + "</shape>" +
           shape("rectangle", R"(<scale value="4"/><rotate y="1" angle="180"/><translate z="1"/>)", "") +
           R"(<shape type="cube">)" + placed("lamp", R"(<scale value="0.2"/><translate y="1.5" z="-1"/>)") + glow(30) +
           R"(<boolean name="visible_to_camera" value="false"/></shape>)" +
           R"(<emitter type="point"><rgb name="intensity" value="4"/>)" +
           placed("point", R"(<translate x="-1" z="-1.5"/>)") + "</emitter>";
}

TEST_CASE("the blur of a moving sphere, light or camera is the mean of still frames") {
    for (const std::string mover : {"ball", "lamp", "point", "camera"}) {
        constexpr int frames = 24;
        std::vector<Spectrum> mean(144);
        for (int frame = 0; frame < frames; ++frame) {
            const Picture still =
                TestScene(stage(mover, (frame + 0.5) / frames), {.seed = std::to_string(frame)}).render(128).picture();
            for (size_t i = 0; i < mean.size(); ++i) mean[i] += still.pixels[i] / frames;
        }
        const auto difference = [&](const Picture& picture) {
            double sum = 0;
            for (size_t i = 0; i < mean.size(); ++i) sum += std::abs(picture.pixels[i][0] - mean[i][0]);
            return sum / static_cast<double>(mean.size()) / mean_of(picture);
        };
        CAPTURE(mover);
        CHECK(difference(TestScene(stage(mover, std::nullopt)).render(2048).picture()) < 0.012);
        CHECK(difference(TestScene(stage(mover, 0)).render(512).picture()) > 0.04);
    }
}

TEST_CASE("a lens spreads a point over its closed-form circle of confusion") {
    constexpr int size = 48;
    const std::string lens = R"(<float name="aperture_radius" value="0.5"/><float name="focus_distance" value="4"/>)";
    const Picture picture = TestScene(sensor("thinlens", lens, size) +
                                      shape("sphere", R"(<scale value="0.1"/><translate z="10"/>)", glow(1)))
                                .render(512)
                                .picture();
    double light = 0;
    double moment = 0;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            light += picture.at(x, y)[0];
            moment += picture.at(x, y)[0] * (sqr(x + 0.5 - size / 2.) + sqr(y + 0.5 - size / 2.));
        }
    }
    // Second moments add: a disk's is r^2 / 2, and a pixel's 1/6.
    const double pixel = 2 * 4 * std::tan(radians(15)) / size;
    const double radius = std::sqrt(2 * (moment / light - 1. / 6) - sqr(0.1 * 4 / 10 / pixel));
    CHECK(radius * pixel == near(0.5 * (10 - 4) / 10, 0.01));
}

}  // namespace
}  // namespace nacre::test
