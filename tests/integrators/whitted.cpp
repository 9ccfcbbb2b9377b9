#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// A small lamp that faces up or down.
std::string spot_at(double x, double z, double radiance) {
    return shape("disk",
                 fmt::format(R"(<scale x="0.01" y="0.01" z="{}"/><translate x="{}" z="{}"/>)", z > 0 ? -1 : 1, x, z),
                 glow(radiance));
}

const std::string glass = bsdf("dielectric:int_ior=1.5:ext_ior=1");
const std::string at_45_degrees = camera({-1, 0, 1}, {});

TEST_CASE("Whitted reflects and refracts by Fresnel's and Snell's laws") {
    // At 45 degrees on an index of 1.5: the s wave reflects 0.092013 and the p wave its square, and the refracted ray
    // runs at asin(sin 45 / 1.5) = 28.1255 degrees, whose tangent is 0.534522.
    const double reflectance = (0.092013 + sqr(0.092013)) / 2;
    const std::string surface = at_45_degrees + shape("rectangle", "", glass);
    CHECK(brightness(surface + spot_at(1, 1, 1), "whitted", 1) == near(reflectance, 1e-4));
    CHECK(brightness(surface + spot_at(0.534522, -1, 1), "whitted", 1) == near((1 - reflectance) / 2.25, 1e-4));
    CHECK(brightness(surface + spot_at(0.56, -1, 1), "whitted", 1) == 0);
}

TEST_CASE("Whitted sums the bounces inside a slab") {
    // With R = 0.04 at each face, a slab passes (1 - R) / (1 + R).
    const std::string scene = camera({0, 0, 5}, {}) + shape("cube", "", glass) + spot_at(0, -3, 1);
    CHECK(brightness(scene, "whitted", 256) == near(0.96 / 1.04, 2e-4));
    CHECK(brightness(scene, "whitted:max_depth=3", 1) == near(0.96 * 0.96, 1e-5));
}

TEST_CASE("Whitted reflects totally inside glass") {
    CHECK(brightness(camera({-1, 0, -1}, {}) + shape("rectangle", "", glass) + spot_at(1, -1, 1), "whitted", 1) ==
          near(1, 1e-5));
}

TEST_CASE("Whitted follows the mirror lobe of a mixed material, and adds every light and the ambient") {
    const std::string scene =
        at_45_degrees +
        shape("rectangle", "", bsdf("blendbsdf:weight=0.25", bsdf("diffuse:reflectance=0.8") + bsdf("conductor")));
    const std::string lights = R"(<emitter type="point"><point name="position" value="0,0,2"/></emitter>
        <emitter type="directional"><vector name="direction" value="0,0,-1"/></emitter>)";
    CHECK(brightness(scene + lights, "whitted", 1) == near(0.6 / pi * 1.25, 1e-4));
    // The lamp also lights the matte part: cosines of 45 degrees at both ends, over a squared distance of 2.
    CHECK(brightness(scene + spot_at(1, 1, 4), "whitted", 16) == near(0.25 * 4 + 0.6 * 4 * 1e-4 / 4, 1e-5));
    CHECK(brightness(scene, "whitted:ambient=2", 1024) == near(1.2, 0.002));
}

}  // namespace
}  // namespace nacre::test
