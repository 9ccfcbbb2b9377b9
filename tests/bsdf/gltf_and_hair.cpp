#include "tests/support/bsdfs.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Spectrum value_of(const std::string& spec, const Vec3& wo, const Vec3& wi) {
    return TestBsdf(spec)->evaluate(normalize(wo), normalize(wi), {}).f;
}

TEST_CASE("the gltf BSDF has the specification's highlights") {
    // Head on, D G / 4 is 1 / (4 pi alpha_u alpha_v).
    const auto peak = [](const std::string& settings) {
        return value_of("gltf:base_color=0:roughness=0.5" + settings, {0, 0, 1}, {0, 0, 1})[0] * 4 * pi / 16;
    };
    CHECK(peak("") == near(0.04, 1e-4));
    CHECK(peak(":ior=2:specular=0.5:specular_color=3") == near(0.5 * 3 / 9, 1e-4));
    CHECK(peak(":anisotropy=0.5") == near(0.04 * 0.25 / (0.25 + 0.75 * 0.25), 1e-4));
    CHECK(peak(":specular=0:clearcoat=0.5:clearcoat_roughness=0.5") == near(0.02, 1e-4));
    // A quarter wave of an index of the root of 1.5 reflects no green.
    CHECK(value_of("gltf:base_color=0:iridescence=1:iridescence_ior=1.2247:iridescence_thickness=112", {0, 0, 1},
                   {0, 0, 1})[1] < 1e-3f);
    CHECK(value_of("gltf:metallic=1:anisotropy=1:anisotropy_rotation=45", {0, 0, 1}, {1, 1, 2})[0] ==
          near(value_of("gltf:metallic=1:anisotropy=1", {0, 0, 1}, {std::sqrt(2.f), 0, 2})[0], 1e-4));
}

TEST_CASE("a white gltf material vanishes in a furnace, in packs or not") {
    for (const char* settings :
         {"roughness=0", "roughness=0.6", "metallic=1:roughness=1", "metallic=0.5:roughness=0.3:ior=2",
          "diffuse_transmission=0.5", "transmission=0.6:roughness=0", "transmission=1:roughness=0:solid=true"}) {
        CAPTURE(std::string(settings));
        const std::string scene = camera({0, 0, 5}, {}, 2) + white_sky +
                                  shape("sphere", "", bsdf(std::string("gltf:base_color=1:") + settings));
        for (const char* integrator : {"mis", "naive", "bdpt"})
            CHECK(brightness(scene, integrator, 512) == near(1, 0.01));
    }
}

TEST_CASE("hair and pplastic have Mitsuba's values") {
    const Vec3 wo{0.3f, 0.4f, 0.8f};
    CHECK(value_of("hair", wo, {-0.3f, -0.3f, 0.8f})[0] == near(0.17275, 0.01));
    CHECK(value_of("hair", wo, {-0.1f, -0.4f, -0.8f})[2] == near(0.11088, 0.01));
    CHECK(value_of("pplastic:alpha=0.3", wo, {-0.5f, 0, 0.6f})[0] == near(0.1662, 1e-3));
}

}  // namespace
}  // namespace nacre::test
