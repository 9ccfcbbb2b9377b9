// The wavefront against the scalar path tracer of examples/path_tracer, which takes the same samples, and against
// itself with other paths in its packs.

#include "bsdf/packed_material.h"
#include "integrators/renderer.h"
#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"
#include "tests/support/spectra.h"

namespace nacre::test {
namespace {

std::string bitmap(const std::string& name, const std::string& more = "") {
    return fmt::format(R"(<texture type="bitmap" name="{}"><string name="filename" value="noise.png"/>
        <transform name="to_uv"><scale value="1.7"/><translate x="-0.3"/></transform>{}</texture>)",
                       name, more);
}

std::string checks(const std::string& name, double first, double second) {
    return fmt::format(
        R"(<texture type="checkerboard" name="{}"><rgb name="color0" value="{}"/><rgb name="color1" value="{}"/></texture>)",
        name, first, second);
}

std::string choice(const std::string& name, const std::string& value) {
    return fmt::format(R"(<string name="{}" value="{}"/>)", name, value);
}

std::vector<std::string> packed_materials() {
    const std::string gold = bsdf("roughconductor:material=Au:alpha_u=0.1:alpha_v=0.4:distribution=ggx");
    return {bsdf("diffuse", bitmap("reflectance")),
            bsdf("diffuse", bitmap("reflectance", choice("wrap_mode", "mirror") + choice("filter_type", "nearest"))),
            bsdf("diffuse", R"(<texture type="perlin" name="reflectance"/>)"),
            bsdf("conductor:material=Cu"),
            bsdf("mirror:reflectance=0.9,0.6,0.3"),
            gold,
            bsdf("roughconductor:material=Al", checks("alpha", 0.05, 0.5)),
            bsdf("plastic:nonlinear=true", bitmap("diffuse_reflectance", choice("wrap_mode", "clamp"))),
            bsdf("plastic:int_ior=1:ext_ior=1.3"),
            bsdf("roughplastic:alpha=0.2:diffuse_reflectance=0.7,0.2,0.1"),
            bsdf("roughplastic:distribution=ggx", checks("alpha", 0.1, 0.3)),
            bsdf("dielectric:specular_transmittance=0.9,0.8,0.7", checks("int_ior", 1.000277, 1.6)),
            bsdf("thindielectric"),
            bsdf("roughdielectric:alpha=0.2:abbe=10"),
            bsdf("roughdielectric:alpha=0.3"),
            bsdf("roughdielectric:alpha_u=0.1:alpha_v=0.3:distribution=ggx", checks("int_ior", 1.000277, 1.4)),
            bsdf("ggx:eta=1.2:k=3:multiscatter=true", checks("alpha", 0.001, 0.7)),
            bsdf("ggx:alpha_u=0.3:alpha_v=0.6:multiscatter=true"),
            bsdf("principled:sheen=0.5:sheen_tint=0.5:clearcoat=0.7:clearcoat_gloss=0.4:anisotropic=0.6:spec_tint=0.4:"
                 "flatness=0.3",
                 bitmap("base_color") + checks("metallic", 0, 1)),
            bsdf("principled:spec_trans=0.8:eta=1.4:base_color=0.9,0.7,0.5", bitmap("roughness")),
            bsdf("mask", bitmap("opacity") + bsdf("twosided", bsdf("diffuse"))),
            bsdf("blendbsdf", checks("weight", 0.3, 1) + bsdf("plastic") + gold),
            bsdf("composite", bsdf("diffuse") + bsdf("null") + bsdf("dielectric")),
            bsdf("twosided", gold + bsdf("diffuse")),
            bsdf("bumpmap:scale=0.05", bitmap("height") + bsdf("twosided", bsdf("plastic"))),
            bsdf("normalmap", R"(<rgb name="normalmap" value="0.65, 0.4, 0.9"/>)" + bsdf("mask", gold))};
}

std::vector<std::string> scalar_materials() {
    return {bsdf("ward"), bsdf("twosided", bsdf("orennayar")), bsdf("layered", bsdf("dielectric") + bsdf("diffuse"))};
}

const std::string view = camera({0.3, -3, 3}, {}, 3);
const std::string ground = shape("rectangle", R"(<scale value="3"/><translate z="-0.6"/>)", bsdf("diffuse"));
const std::string lamp = shape("rectangle", R"(<rotate x="1" angle="170"/><translate z="2.5"/>)", glow(4));
const std::string uneven_sky = R"(<emitter type="envmap"><string name="filename" value="noise.png"/></emitter>)";

/// Shows a material on a sphere, a disk, a mesh and instances, under a lamp and a sky.
std::string still_life(const std::string& material) {
    const auto instance = [](const std::string& steps) { return shape("instance", steps, R"(<ref id="group"/>)"); };
    return view + ground + lamp + white_sky +
           shape("sphere", R"(<scale x="0.6" y="0.5" z="0.5"/><translate x="-0.7"/>)", material) +
           shape("disk", R"(<scale value="0.5"/><rotate x="1" angle="200"/><translate y="-1.2"/>)", material) +
           shape("cube", R"(<scale value="0.4"/><rotate z="1" angle="30"/><translate x="0.7"/>)", material) +
           R"(<shape type="shapegroup" id="group">)" + shape("cube", R"(<scale value="0.2"/>)", material) +
           shape("sphere", R"(<scale value="0.3"/><translate x="0.6"/>)", material) + "</shape>" +
           instance(R"(<translate y="1.2"/>)") +
           instance(R"(<scale x="-1.2"/><rotate y="1" angle="20"/><translate x="-0.6" y="1.3"/>)");
}

/// Has every material at once, on balls so small that each pack holds many.
std::string crowd(const std::string& sky = white_sky) {
    std::string elements = view + ground + lamp + sky;
    std::vector<std::string> materials = packed_materials();
    std::ranges::copy(scalar_materials(), std::back_inserter(materials));
    for (size_t i = 0; i < materials.size(); ++i) {
        elements += shape(i % 2 == 0 ? "sphere" : "cube",
                          fmt::format(R"(<scale value="0.2"/><translate x="{}" y="{}"/>)",
                                      static_cast<double>(i % 6) / 2 - 1.2, static_cast<double>(i - i % 6) / 12 - 1),
                          materials[i]);
    }
    return elements;
}

std::string many_lights() {
    std::string elements =
        view + ground + uneven_sky +
        R"(<emitter type="point"><point name="position" value="0,0,2"/></emitter><emitter type="directional"/>)";
    for (int i = 0; i < 40; ++i) {
        elements +=
            shape(std::array{"cube", "sphere", "disk", "rectangle"}[i % 4],
                  fmt::format(R"(<scale value="0.08"/><rotate x="1" angle="{}"/><translate x="{}" y="{}" z="0.5"/>)",
                              37 * i, i % 7 * 0.6 - 2, i * 0.1 - 2),
                  glow(5 + i));
    }
    return elements;
}

std::string nested_media() {
    const std::string medium =
        R"(<medium type="homogeneous" name="interior"><rgb name="sigma_t" value="0.5, 1, 2"/><float name="albedo" value="0"/></medium>)";
    const auto glass = [&](int priority) {
        return fmt::format(R"(<integer name="priority" value="{}"/>)", priority) + bsdf("dielectric") + medium;
    };
    return view + ground + lamp + white_sky + white_sky + shape("sphere", R"(<scale value="0.5"/>)", glass(1)) +
           shape("sphere", R"(<scale value="0.5"/><translate x="0.5"/>)", glass(2)) +
           shape("cube", R"(<scale value="0.4"/><translate x="-1"/>)", bsdf("null") + medium);
}

struct Studio : Folder {
    Studio() {
        Picture noise{7, 5, {}};
        Rng rng(1);
        for (int i = 0; i < 35; ++i)
            noise.pixels.push_back(Spectrum::generate([&](int) { return 0.1f + 0.8f * rng.uniform(); }));
        write_image(*this / "noise.png", noise);
        write("scalar.so", MappedFile(NACRE_PLUGINS "/libpath_tracer.so").bytes());
    }

    Picture render(const std::string& elements, const std::string& integrator) const {
        write("scene.xml", R"(<scene version="3.0.0">)" + elements + "</scene>");
        const Result result =
            run(*this,
                "render scene.xml --no-checkpoint --plugin scalar.so --size 48x48 --spp 1 --integrator " + integrator);
        INFO(result.messages);
        REQUIRE(result.status == 0);
        CHECK_FALSE(mentions(result.messages, "NaN"));
        return decode(read_image(*this / "scene.exr"));
    }

    /// Gives the share of paths that differ. Rounding sends a few another way.
    double disagreement(const std::string& elements, const std::string& options = "",
                        const std::string& oracles_elements = "") const {
        const Picture packed = render(elements, "mis" + options);
        const Picture scalar = render(oracles_elements.empty() ? elements : oracles_elements, "scalar_mis" + options);
        double differing = 0;
        for (size_t i = 0; i < packed.pixels.size(); ++i)
            differing += sqr(packed.pixels[i] - scalar.pixels[i]).mean() <=
                                 sqr(3e-3f * max(scalar.pixels[i], -scalar.pixels[i]).mean())
                             ? 0
                             : 1;
        return differing / static_cast<double>(packed.pixels.size());
    }
};

constexpr double most_disagreement = 0.01;

TEST_CASE("every packed material gives each path the light that its scalar form gives") {
    const Studio studio;
    for (const std::string& material : packed_materials()) {
        CAPTURE(material);
        CHECK(PackedMaterial::of(TestScene(view + shape("sphere", "", material), {}, studio).scene().material_of(0)) !=
              nullptr);
        CHECK(studio.disagreement(still_life(material)) < most_disagreement);
    }
    CHECK(studio.disagreement(still_life(bsdf("roughplastic:alpha=0.2")), "",
                              still_life(bsdf("roughplastic:alpha=0.21"))) > 3 * most_disagreement);
    for (const std::string& material : scalar_materials())
        CHECK(PackedMaterial::of(TestScene(view + shape("sphere", "", material)).scene().material_of(0)) == nullptr);
}

TEST_CASE("the wavefront follows the scalar path tracer through mixed packs, lights and media, under every option") {
    const Studio studio;
    for (const std::string& elements : {crowd(), many_lights(), nested_media(), spectral_setting + crowd(),
                                        spectral_setting + many_lights(), spectral_setting + nested_media()}) {
        for (const char* options :
             {"", ":light_samples=3:lighting=indirect", ":sampling=uniform:roulette=0.7",
              ":max_depth=2:transparent_shadows=false", ":max_depth=3:roulette=off:hide_emitters=true"}) {
            INFO(elements.size(), " ", std::string(options));
            CHECK(studio.disagreement(elements, options) < most_disagreement);
        }
    }
}

TEST_CASE("a path's bits do not depend on the paths beside it") {
    const Studio studio;
    for (const std::string& elements :
         {crowd(uneven_sky), many_lights(), nested_media(), still_life(bsdf("roughplastic")),
          spectral_setting + crowd() + nested_media().substr(view.size())}) {
        for (const char* integrator : {"mis", "guided"}) {
            INFO(elements.size(), " ", std::string(integrator));
            TestScene test(elements, {.integrator = integrator, .size = "24x24"}, studio);
            const FilmState whole = test.render(12, 1);
            CHECK(whole.invalid_samples() == 0);
            Film film(test.render(5, 3));
            Renderer(test.scene(), test.loaded().integrator()).render(film, {.samples = 12});
            CHECK((film.at_rest() == whole));
            const FilmState crop =
                TestScene(elements, {.integrator = integrator, .size = "24x24", .crop = "9,7,10,11"}, studio)
                    .render(12);
            for (size_t i = 0; i < crop.pixels.size(); ++i)
                CHECK(crop.pixels[i].sum == whole.pixels[(7 + i / 10) * 24 + 9 + i % 10].sum);
        }
    }
}

}  // namespace
}  // namespace nacre::test
