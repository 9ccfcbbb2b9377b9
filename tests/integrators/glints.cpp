// The mirror images of a bright sky, which `guided` splits off its paths.

#include "app/compare/metrics.h"
#include "io/image/image_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

/// Its sky is dim, but for a cap of 40 degrees round +y.
struct UnderSkylight : Folder {
    static constexpr float bright = 20;
    static constexpr const char* sky = R"(<emitter type="envmap"><string name="filename" value="sky.exr"/></emitter>)";

    UnderSkylight() {
        Picture picture{36, 18, {}};
        for (int i = 0; i < 36 * 18; ++i) picture.pixels.emplace_back(i < 36 * 4 ? bright : 0.01f);
        write_image(*this / "sky.exr", picture);
    }

    Picture render(const std::string& elements, const std::string& integrator, uint32_t samples) const {
        return TestScene(elements + sky, {.integrator = integrator, .size = "16x16"}, *this).render(samples).picture();
    }
};

std::string floor_of(const std::string& material) {
    return shape("rectangle", R"(<scale value="2"/><rotate x="1" angle="-90"/>)", material);
}

TEST_CASE("each path of guided finds the sky's image in glass, at Fresnel's strength") {
    const UnderSkylight studio;
    const std::string elements = camera({0, 1, 0.05}, {}) + floor_of(bsdf("dielectric:int_ior=1.5:ext_ior=1"));
    const Picture truth{16, 16, std::vector<Spectrum>(256, 0.04f * UnderSkylight::bright)};
    CHECK(errors_of(studio.render(elements, "guided", 1), truth).relative_mse < 1e-3);
    CHECK(errors_of(studio.render(elements, "mis", 1), truth).relative_mse > 1);
}

TEST_CASE("a glint that is split off counts once, whatever other lobes lie beside it") {
    const UnderSkylight studio;
    const std::string plastic = bsdf("plastic:int_ior=2.5:diffuse_reflectance=0.2");
    const std::string mirror = bsdf("mirror:reflectance=0.5");
    for (const std::string& material :
         {plastic, bsdf("dielectric:int_ior=2"), bsdf("thindielectric:int_ior=2"), bsdf("twosided", plastic),
          bsdf("mask:opacity=0.7", plastic), bsdf("blendbsdf:weight=0.5", plastic + mirror),
          bsdf("blendbsdf:weight=0.5", mirror + plastic), bsdf("blendbsdf:weight=0.5", plastic + plastic),
          bsdf("blendbsdf:weight=0.5", bsdf("diffuse") + mirror),
          bsdf("normalmap", R"(<rgb name="normalmap" value="0.55, 0.45, 0.95"/>)" + plastic),
          bsdf("gltf:base_color=0.2:metallic=0.5:roughness=0:clearcoat=1:clearcoat_roughness=0"),
          bsdf("gltf:base_color=0.2:metallic=0:roughness=0.4:clearcoat=1:clearcoat_roughness=0"),
          bsdf("gltf:base_color=0.2:metallic=0.5:roughness=0:clearcoat=1:clearcoat_roughness=0.3")}) {
        CAPTURE(material);
        const std::string elements = camera({0, 3, 1}, {}, 1.5) + floor_of(material) +
                                     shape("sphere", R"(<scale value="0.4"/><translate y="0.5"/>)", material);
        const double truth = mean_of(studio.render(elements, "mis", 4096));
        for (const std::string integrator : {"guided:reuse=1", "guided:reuse=16"})
            CHECK(mean_of(studio.render(elements, integrator, 1024)) == near(truth, 0.01));
    }
}

}  // namespace
}  // namespace nacre::test
