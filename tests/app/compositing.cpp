// Alpha, Cryptomatte, light layers, the clamp and denoising, as a user runs them.

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <csignal>

#include "app/job/layered_image.h"
#include "tests/support/long_render.h"
#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

using compositing::LayeredImage;
using compositing::read_layered_image;

struct SceneFolder : RenderFolder {
    explicit SceneFolder(const std::string& elements) {
        write("scene.xml", R"(<scene version="3.0.0">)" + elements + "</scene>");
    }

    LayeredImage render(const std::string& options, const std::string& name = "scene.exr") const {
        succeed("render scene.xml --overwrite " + options + " -o " + name);
        return read_layered_image(*this / name);
    }
};

std::string named(const std::string& id, const std::string& element) {
    return std::string(element).insert(element.find(' '), " id=\"" + id + "\"");
}

/// A cut-out and a grey ball beside a fog that only absorbs, under a point light.
const std::string subject =
    camera({0, 0, 5}, {}, 4) +
    R"(<integrator type="mis"/><emitter type="point"><point name="position" z="4"/><rgb name="intensity" value="30"/></emitter>)" +
    named("ball", shape("sphere", R"(<scale value="0.7"/><translate x="-0.8"/>)", named("grey", bsdf("diffuse")))) +
    named("veil é", shape("rectangle", R"(<scale value="0.9"/><rotate z="1" angle="20"/><translate z="1"/>)",
                          bsdf("mask:opacity=0.3", named("red", bsdf("diffuse:reflectance=0.8,0.1,0.1"))))) +
    shape("sphere", R"(<scale value="0.5"/><translate x="1.3" y="1.3"/>)",
          bsdf("null") + R"(<medium type="homogeneous" name="interior"><float name="albedo" value="0"/></medium>)");

TEST_CASE("a picture with alpha, laid over a colour, is the picture before that colour") {
    const Spectrum colour{0.2f, 0.9f, 0.5f};
    // The backdrop is so far away that none of its light reaches the subject.
    const std::string backdrop =
        R"(<shape type="rectangle"><transform name="to_world"><scale value="3"/><translate z="-400"/></transform>
        <emitter type="area"><rgb name="radiance" value="0.2, 0.9, 0.5"/></emitter></shape>)";
    for (const std::string integrator : {"mis", "guided", "bdpt"}) {
        CAPTURE(integrator);
        const std::string options = "--size 12x12 --spp 4096 --max-depth 2 --integrator " + integrator;
        const LayeredImage image =
            SceneFolder(subject + R"(<emitter type="constant"><rgb name="radiance" value="1e-4"/></emitter>)")
                .render(options + " --alpha");
        const Picture whole = SceneFolder(subject + backdrop).render(options).picture;
        for (size_t i = 0; i < whole.pixels.size(); ++i) {
            const Spectrum error = image.picture.pixels[i] + colour * (1 - image.alpha()->pixels[i]) - whole.pixels[i];
            CHECK(max(error, -error).largest() < (integrator == "mis" ? 0.01 : 0.03) * whole.pixels[i].largest());
        }
        CHECK(image.picture.at(0, 11).largest() < 1e-6);
    }
}

TEST_CASE("a PNG has straight alpha, and a film's rgba leaves the sky in view as Mitsuba's does") {
    const std::string veil = camera({0, 0, 5}, {}) +
                             shape("rectangle", "", bsdf("mask:opacity=0.25", bsdf("diffuse:reflectance=0.5"))) +
                             white_sky;
    const SceneFolder folder(veil);
    folder.render("--alpha --spp 1024 -o scene.png");
    CHECK(mean_of(decode(read_image(folder / "scene.png"))) == near(0.5, 0.02));
    const Image alpha = read_image(folder / "scene.png", [](const std::string&) {}, "a");
    CHECK(std::get<std::vector<uint8_t>>(alpha.texels)[0] == 64);

    const LayeredImage rgba =
        SceneFolder(replaced(veil, "</film>", R"(<string name="pixel_format" value="rgba"/></film>)"))
            .render("--spp 256");
    CHECK(mean_of(*rgba.alpha()) == near(1, 1e-6));
    CHECK(mean_of(rgba.picture) == near(0.875, 0.01));
}

TEST_CASE("Cryptomatte ids are those of its specification") {
    CHECK(compositing::murmur_hash3("The quick brown fox jumps over the lazy dog") == 0x2e4ff723);
    CHECK(compositing::cryptomatte_id("bunny") == 0x13851a76);
    CHECK(compositing::cryptomatte_id("default") == 0x42c9679f);
    CHECK(compositing::cryptomatte_id("") == 1u << 23);
}

TEST_CASE("a Cryptomatte gives each object's and each material's coverage, through a cut-out") {
    const LayeredImage image = SceneFolder(subject).render("--size 40x40 --spp 64 --half --aov object,material");
    const auto area_of = [&](const std::string& layer, const std::string& name) {
        const auto entry = std::ranges::find(image.metadata, layer, &Metadata::value_type::second);
        const auto manifest = nlohmann::json::parse(image.metadata.at(replaced(entry->first, "name", "manifest")));
        const auto id =
            std::bit_cast<float>(static_cast<uint32_t>(std::stoul(manifest.at(name).get<std::string>(), nullptr, 16)));
        double area = 0;
        for (size_t i = 0; i < image.picture.pixels.size(); ++i) {
            const Spectrum first = image.find(layer + "00")->pixels[i];
            const float second = image.find(layer + "00.A")->pixels[i][0];
            CHECK(first[1] >= second);
            area += 0.01 * ((first[0] == id ? first[1] : 0) + (first[2] == id ? second : 0));
        }
        return area;
    };
    CHECK(area_of("CryptoObject", "veil é") == near(0.3 * sqr(1.8), 0.005));
    CHECK(area_of("CryptoMaterial", "red") == area_of("CryptoObject", "veil é"));
    // The veil hides a part of the ball.
    CHECK(area_of("CryptoObject", "ball") / (pi * sqr(0.7)) == near(0.83, 0.05));
}

/// A floor and a glowing fog, under each kind of light.
const std::string lit_floor =
    R"(<default name="lamp" value="6"/>)" + camera({0, -3, 4}, {}, 4) +
    shape("rectangle", R"(<scale value="2"/>)", bsdf("roughplastic")) +
    named("lamp.1", shape("sphere", R"(<scale value="0.3"/><translate z="1"/>)",
                          R"(<emitter type="area"><rgb name="radiance" value="$lamp"/></emitter>)")) +
    R"(<emitter type="point"><point name="position" x="1" z="1"/><string name="light_group" value="points"/></emitter>
       <emitter type="point"><point name="position" x="-1" z="1"/><string name="light_group" value="points"/></emitter>
       <emitter type="constant"><rgb name="radiance" value="0.1, 0.2, 0.3"/></emitter>)";

TEST_CASE("light layers sum to the picture, and a relit picture is the render with that lamp changed") {
    const SceneFolder folder(lit_floor);
    folder.write("scalar.so", MappedFile(NACRE_PLUGINS "/libpath_tracer.so").bytes());
    for (const std::string options : {"--integrator mis", "--integrator nee", "--integrator guided:reuse=16",
                                      "--integrator bdpt", "--integrator vcm:photon_count=64",
                                      "--integrator bdpt --spectral", "--plugin scalar.so --integrator scalar_mis"}) {
        CAPTURE(options);
        const LayeredImage image = folder.render(options + " --spp 2048 --aov lights");
        REQUIRE(image.layers.size() == 3);
        for (size_t i = 0; i < image.picture.pixels.size(); ++i) {
            const Spectrum sum = image.find("light_lamp_1")->pixels[i] + image.find("light_points")->pixels[i] +
                                 image.find("light_light4")->pixels[i];
            CHECK(sum.luminance() == near(image.picture.pixels[i].luminance(), 1e-5));
        }
        const Picture changed = folder.render(options + " --spp 2048 -D lamp=1.5", "changed.exr").picture;
        for (const std::string source : {"scene.exr", "scene.checkpoint.exr"}) {
            folder.succeed("relight " + source + " --scale lamp.1=0.25 -o relit.exr");
            const Picture relit = folder.picture("relit.exr");
            CHECK(mean_of(relit) == near(mean_of(changed), 0.01));
            for (size_t i = 0; i < relit.pixels.size(); ++i)
                CHECK(relit.pixels[i].luminance() == near(changed.pixels[i].luminance(), 0.1));
        }
        CHECK(mean_of(image.picture) > 1.3 * mean_of(changed));
    }
    CHECK(
        mentions(run(folder, "relight scene.exr --scale lump=2 -o relit.exr").messages, "only lamp_1, light4, points"));
    CHECK(mentions(run(folder, "relight scene.exr --scale points=0,5 -o relit.exr").messages, "one factor or R,G,B"));
    CHECK(mentions(run(folder, "relight changed.exr -o relit.exr").messages, "--aov lights"));
    CHECK(mentions(run(folder, "render scene.xml --aov lights --integrator sppm").messages, "keeps no light layers"));
}

TEST_CASE("more lights than layers share one if they have no names, and are refused if they have") {
    std::string unnamed = camera({0, 0, 1}, {});
    std::string all_named = unnamed;
    for (int light = 0; light < 33; ++light) {
        unnamed += R"(<emitter type="point"/>)";
        all_named += fmt::format(R"(<emitter type="point" id="p{}"/>)", light);
    }
    CHECK(TestScene(unnamed, {.layers = "lights"}).scene().layers().layers().lights ==
          std::vector<std::string>{"others"});
    CHECK(mentions(refusal([&] { TestScene(all_named, {.layers = "lights"}); }), "at most 32 light layers, and 'p32'"));
}

TEST_CASE("layers resume to the bit, merge, and leave the picture's bits alone") {
    for (const std::string integrator : {"mis", "guided:reuse=16", "bdpt"}) {
        CAPTURE(integrator);
        const RenderFolder folder;
        const std::string options = "--alpha --aov lights,object,material --integrator " + integrator;
        folder.start(options)->signal(SIGKILL);
        CHECK(ends_as_if_unbroken(folder, options));
        CHECK(read_metadata(folder / RenderFolder::checkpoint_name).at("nacre:format") == "2");

        folder.succeed("render scene.xml --spp 32 -o whole.exr " + options);
        folder.succeed("render scene.xml --spp 32 -o plain.exr --alpha --integrator " + integrator);
        CHECK(folder.picture("whole.exr").pixels == folder.picture("plain.exr").pixels);
        if (integrator.starts_with("guided")) continue;
        for (const char* shard : {"0", "1"})
            folder.succeed(
                fmt::format("render scene.xml --spp 32 --shard {0}/2 --checkpoint {0}.exr {1}", shard, options));
        folder.succeed("merge 0.exr 1.exr -o merged.exr");
        const LayeredImage whole = read_layered_image(folder / "whole.exr");
        const LayeredImage merged = read_layered_image(folder / "merged.exr");
        REQUIRE(whole.layers.size() == 19);
        for (const ImageLayer& layer : whole.layers)
            CHECK(mean_of(*merged.find(layer.name)) == near(mean_of(layer.picture), 1e-5));
    }
}

TEST_CASE("a render does not go on with its layers renamed, nor gain layers on its way") {
    const SceneFolder folder(lit_floor);
    folder.render("--spp 4 --aov lights");
    CHECK(
        mentions(run(folder, "resume scene.checkpoint.exr --aov object").messages, "must be asked for from its start"));
    folder.edit("scene.xml", "lamp.1", "lamp.2");
    CHECK(
        mentions(run(folder, "resume scene.checkpoint.exr --spp 8").messages, "the naming of the layers has changed"));
}

TEST_CASE("the clamp holds each path to its limit, keeps its hue and its layers' sum, and is recorded") {
    const SceneFolder folder(camera({0, 0, 1}, {}) +
                             R"(<emitter type="constant"><rgb name="radiance" value="8, 4, 1"/></emitter>)");
    const LayeredImage image = folder.render("--spp 4 --clamp 2 --aov lights");
    CHECK(centre_of(image.picture) == Spectrum(2, 1, 0.25f));
    CHECK(image.layers[0].picture.pixels == image.picture.pixels);
    CHECK(image.is_biased_by("clamping at 2"));
    CHECK_FALSE(folder.render("--spp 4").is_biased_by("clamping"));
}

TEST_CASE("an EXR takes half floats and a compression, and a lossy one is recorded") {
    const RenderFolder folder;
    const auto size_with = [&](const std::string& options) {
        folder.succeed("render scene.xml --spp 4 --size 200x100 " + options);
        return static_cast<double>(std::filesystem::file_size(folder / "scene.exr"));
    };
    CHECK(size_with("--compression none") == near(200 * 100 * 12, 0.02));
    CHECK(size_with("--compression NONE --half") == near(200 * 100 * 6, 0.03));
    CHECK(size_with("--compression dwaa --half") < 200 * 100 * 3);
    CHECK(read_layered_image(folder / "scene.exr").is_biased_by("lossy compression"));
    CHECK(mentions(run(folder, "render scene.xml --compression dwaa --aov object").messages, "would spoil the ids"));
}

TEST_CASE("a finished render is denoised from its checkpoint alone, as --denoise would have done") {
    const RenderFolder folder;
    if (mentions(run(folder, "--version").output, "denoiser    none")) return;
    folder.succeed("render scene.xml --spp 256 --denoise --no-checkpoint -o direct.exr");
    folder.succeed("render scene.xml --spp 256");
    std::filesystem::remove(folder / "scene.xml");
    CHECK(folder.succeed("denoise scene.checkpoint.exr -o later.exr").messages.empty());
    CHECK(folder.picture("later.exr").pixels == folder.picture("direct.exr").pixels);
    CHECK(folder.picture("later.exr").pixels != folder.picture().pixels);
    CHECK(read_layered_image(folder / "later.exr").is_biased_by("denoising"));
    CHECK(mentions(folder.succeed("denoise scene.exr -o blurred.exr").messages, "no albedo and normal"));
    CHECK(mentions(run(folder, "denoise later.exr -o twice.exr").messages, "denoised already"));
}

}  // namespace
}  // namespace nacre::test
