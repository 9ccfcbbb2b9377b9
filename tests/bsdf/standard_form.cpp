// Materials that are shaded in packs must be the same as they are one hit at a time.

#include "bsdf/simd/standard_bsdfs.h"
#include "core/sampling/warp.h"
#include "tests/support/chi_square.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

std::vector<std::string> standard_materials() {
    return {bsdf("diffuse:reflectance=0.2,0.5,0.9"),
            bsdf("conductor"),
            bsdf("conductor:material=Au"),
            bsdf("roughconductor:material=Cu:alpha=0.3:distribution=ggx"),
            bsdf("roughconductor:material=Al:alpha=0.05:distribution=beckmann:specular_reflectance=0.9,0.6,0.3"),
            bsdf("roughconductor:alpha=0.8:distribution=beckmann"),
            bsdf("plastic:diffuse_reflectance=0.1,0.4,0.8"),
            bsdf("plastic:int_ior=1:ext_ior=1.3:nonlinear=true"),
            bsdf("roughplastic:alpha=0.2:distribution=beckmann:diffuse_reflectance=0.7,0.2,0.1:nonlinear=true"),
            bsdf("twosided", bsdf("roughplastic:alpha=0.1:distribution=ggx:int_ior=1.9"))};
}

const Material& material_in(const TestScene& test) { return test.scene().material_of(0); }
std::string with_square(const std::string& material) {
    return camera({0, 0, 1}, {}) + shape("rectangle", "", material);
}

/// A material that faces +z, in both forms.
struct Twins {
    Twins(const Material& material, const Vec3& wo) : alone(material.typical(), Frame::around({0, 0, 1}), wo, {}) {
        bsdfs.add(HasStandardForm::of(material));
        bsdfs.place(0, bsdfs.matte(0), {0, 0, 1}, Vec3Pack(wo), pack);
    }

    BsdfSamplePack sample(Rng& rng) const {
        const Vec2 u = rng.uniform_2d();
        return bsdfs.sample(pack, {u.x, u.y}, rng.uniform(), {}, {0, 0, 1});
    }

    Scattering alone;
    StandardBsdfs bsdfs;
    BsdfPack pack{};
};

bool are_close(Spectrum a, Spectrum b) { return sqr(a - b).mean() <= sqr(2e-3f) * sqr(b).mean() + 1e-12f; }

TEST_CASE("the standard form has the values of its BSDF, on both sides") {
    for (const std::string& element : standard_materials()) {
        CAPTURE(element);
        const TestScene test(with_square(element));
        REQUIRE(HasStandardForm::of(material_in(test)) != nullptr);
        Rng rng(1);
        for (int i = 0; i < 400; ++i) {
            const Twins twins(material_in(test), sample_cap(rng.uniform_2d(), 2));
            const BsdfSamplePack sample = twins.sample(rng);
            if (sample.is_delta[0]) {
                Spectrum mirrored;
                twins.alone.for_each_delta([&](const BsdfSample& lobe) {
                    if (length(lobe.wi - lane_of(sample.wi, 0)) < 1e-4) mirrored += lobe.weight;
                });
                CHECK(are_close(sample.value.f[0], mirrored));
            } else {
                CHECK(are_close(sample.value.f[0], twins.alone.evaluate(lane_of(sample.wi, 0)).f));
            }
            const Vec3 wi = sample_cap(rng.uniform_2d(), 2);
            CHECK(are_close(twins.bsdfs.evaluate(twins.pack, Vec3Pack(wi)).f[0], twins.alone.evaluate(wi).f));
        }
    }
}

TEST_CASE("the standard form samples as its pdf says") {
    for (const std::string& element : standard_materials()) {
        CAPTURE(element);
        const TestScene test(with_square(element));
        if (!has(material_in(test).typical().lobes(), Lobe::smooth)) continue;
        for (const Vec3 wo :
             {normalize(Vec3{0.3f, 0.2f, 1}), normalize(Vec3{-1, 0.4f, 1.2f}), normalize(Vec3{0, 1, 0.15f})}) {
            const Twins twins(material_in(test), wo);
            // Past the critical angle a thin coat is a perfect mirror.
            if (twins.pack.has(StandardForm::Highlight::mirror)[0] && twins.pack.chance[0] == 1) continue;
            const auto draw = [&](Rng& rng) {
                const BsdfSamplePack sample = twins.sample(rng);
                return sample.is_delta[0] || !(sample.value.pdf[0] > 0) ? std::nullopt
                                                                        : std::optional(lane_of(sample.wi, 0));
            };
            const auto pdf = [&](const Vec3& wi) { return twins.bsdfs.evaluate(twins.pack, Vec3Pack(wi)).pdf[0]; };
            CHECK(direction_excess(draw, pdf) < chi_square_limit);
            CHECK(direction_excess(draw, [&](const Vec3& wi) { return 1.1 * pdf(wi); }) > chi_square_limit);
        }
    }
}

TEST_CASE("a material that the standard form cannot hold has none") {
    const std::string textured_roughness = R"(<texture type="checkerboard" name="alpha"/>)";
    for (const std::string& element :
         {bsdf("roughconductor:alpha_u=0.1:alpha_v=0.3"), bsdf("roughconductor", textured_roughness),
          bsdf("twosided", bsdf("diffuse") + bsdf("conductor")), bsdf("dielectric")}) {
        CAPTURE(element);
        CHECK(HasStandardForm::of(material_in(TestScene(with_square(element)))) == nullptr);
    }
}

}  // namespace
}  // namespace nacre::test
