// Spectral renders as a user runs them: plugins, bands, checkpoints and the tools.

#include <nlohmann/json.hpp>

#include <numeric>

#include "io/checkpoint/checkpoint.h"
#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/spectra.h"

namespace nacre::test {
namespace {

struct SpectralFolder : Folder {
    SpectralFolder() {
        for (const std::string name : {"velvet", "grating", "colours", "lamp", "silhouette"})
            write(name + ".so", MappedFile(std::filesystem::path(NACRE_PLUGINS) / ("lib" + name + ".so")).bytes());
    }

    void write_scene(const std::string& elements) const {
        write("scene.xml", R"(<scene version="3.0.0">)" + elements + "</scene>");
    }

    Result succeed(const std::string& line) const {
        const Result result = run(*this, line);
        INFO(line, ": ", result.messages);
        REQUIRE(result.status == 0);
        return result;
    }

    Spectrum mean(const std::string& name, std::string_view channel = "") const {
        const Picture picture = decode(read_image(*this / name, [](const std::string&) {}, channel));
        return std::accumulate(picture.pixels.begin(), picture.pixels.end(), Spectrum()) /
               static_cast<float>(picture.pixels.size());
    }
};

TEST_CASE("the velvet example, unedited, is right under a narrow-band lamp") {
    const SpectralFolder folder;
    // The half vector is 22.5 degrees from the normal, and the lamp 2 above the floor.
    const auto shape_of_f = static_cast<float>(4 * sqr(std::sin(radians(22.5))) / (2 * pi) / 4);
    for (const auto& [nanometres, reflectance] : {std::pair(450.0, 0.1f), {589.0, 0.5f}, {640.0, 0.9f}}) {
        for (const std::string lamp :
             {R"(<emitter type="point"><point name="position" value="0, 0, 2"/>)", R"(<emitter type="lamp">)"}) {
            folder.write_scene(
                camera({1, 0, 1}, {}) + lamp + curve("intensity", line_at(nanometres)) + "</emitter>" +
                shape("rectangle", "", bsdf("velvet", curve("reflectance", "360:0.1, 579:0.1, 599:0.9, 830:0.9"))));
            CHECK_FALSE(mentions(
                folder.succeed("render scene.xml --spectral --spp 256 --plugin velvet.so --plugin lamp.so").messages,
                "warning"));
            check_light(folder.mean("scene.exr"), colour_of_line(nanometres) * reflectance * shape_of_f / 4, 0.005);
        }
    }
}

TEST_CASE("a plugin with RGB in its code keeps its colour, and one that mixes its wavelengths fails the check") {
    const SpectralFolder folder;
    for (const std::string model : {"orange", "prepared"}) {
        folder.write_scene(camera({0, 0, 1}, {}) + white_sky + shape("rectangle", "", bsdf("twosided", bsdf(model))));
        CHECK(mentions(folder.succeed("render scene.xml --spectral --spp 1024 --plugin colours.so").messages,
                       model + "' has RGB in its code"));
        check_light(folder.mean("scene.exr"), {0.7f, 0.3f, 0.1f}, 0.008);
        CHECK(mentions(folder.succeed("bsdf check --plugin colours.so " + model).output, "RGB in its code"));
    }

    const Result mixed = run(folder, "bsdf check firstwavelength --plugin colours.so");
    CHECK(mixed.status == 1);
    CHECK(mentions(mixed.output, "FAIL  wavelengths"));

    const Result refused =
        run(folder, "render scene.xml --spectral --plugin colours.so --plugin silhouette.so --integrator silhouette");
    CHECK(refused.status == 2);
    CHECK(mentions(refused.messages, "silhouette works only in RGB"));
}

TEST_CASE("the grating example obeys the laws, and sends its first order where the grating equation says") {
    const SpectralFolder folder;
    folder.succeed("bsdf check grating --plugin grating.so");
    for (const double nanometres : {420., 530., 680.}) {
        const auto value = [&](double sine) {
            return std::stod(folder
                                 .succeed(fmt::format("bsdf eval grating:spacing=1000:blur=0.01 --plugin grating.so "
                                                      "--wavelength {} --wi 0,0,1 --wo {},0,{}",
                                                      nanometres, sine, std::sqrt(1 - sqr(sine))))
                                 .output);
        };
        CHECK(value(nanometres / 1000) == near(0.9 / 5 / (2 * pi * sqr(0.01)), 1e-3));
        CHECK(value(nanometres / 1000 + 0.05) < 0.01);
    }
}

TEST_CASE("bands hold the spectral radiance, and resume and merge as the picture does") {
    const SpectralFolder folder;
    const std::string view =
        R"(<sensor type="perspective"><transform name="to_world"><lookat origin="0, 0, 0.5" target="0, 0, 0"/></transform>
        <film type="hdrfilm"><integer name="width" value="8"/><integer name="height" value="8"/></film></sensor>)";
    const std::string lamp = R"(<emitter type="area">)" + curve("radiance", "400:0, 800:4") + "</emitter>";
    folder.write_scene(view +
                       shape("cube", "", R"(<boolean name="flip_normals" value="true"/>)" + lamp + bsdf("diffuse")));
    for (const std::string integrator : {"mis", "guided", "bdpt", "bdpt:strategies=light"}) {
        CAPTURE(integrator);
        const std::string render =
            "render scene.xml --spectral --overwrite --aov bands:4:400-800 --integrator " + integrator;
        folder.succeed(render + " --spp 2048 -o whole.exr");
        for (const int centre : {450, 550, 650, 750})
            CHECK(folder.mean("whole.exr", fmt::format("S0.{},000000nm", centre))[0] ==
                  near(2 * (centre - 400) / 100.0, 0.03));

        folder.succeed(render + " --spp 37 -o parts.exr");
        folder.succeed("resume parts.checkpoint.exr --spp 2048 --threads 3");
        CHECK((read_checkpoint(folder / "parts.checkpoint.exr").film ==
               read_checkpoint(folder / "whole.checkpoint.exr").film));

        if (integrator == "guided") continue;
        for (const int shard : {0, 1})
            folder.succeed(fmt::format("{} --spp 2048 --shard {}/2 --checkpoint {}.exr", render, shard, shard));
        folder.succeed("merge 0.exr 1.exr -o merged.exr");
        for (const char* channel : {"", "S0.650,000000nm"})
            check_colour(folder.mean("merged.exr", channel), folder.mean("whole.exr", channel), 1e-5);
    }
    CHECK(read_metadata(folder / "merged.exr")["nacre:spectral"] == "true");

    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"render scene.xml --aov bands:4", "--spectral"},
             {"render scene.xml --spectral --aov bands:4 --bands 5", "no others"},
             {"render scene.xml --spectral --aov bands:4 --integrator albedo", "no light"},
             {"render scene.xml --spectral --aov bands", "bands:16"},
             {"render scene.xml --spectral --aov bands:1000", "1 to 128"},
             {"render scene.xml --spectral --aov bands:4:700-400", "must rise"},
             {"render scene.xml --spectral --aov bands:4 -o only.png", ".exr"},
             {"render scene.xml --resume --integrator bdpt:strategies=light --rgb -o whole.exr", "spectral"},
             {"merge 0.exr 1.exr -o merged.exr --aov bands:5", "from its start"}}) {
        const Result refused = run(folder, line);
        INFO(line, ": ", refused.messages);
        CHECK(refused.status == 2);
        CHECK(mentions(refused.messages, cause));
    }
}

TEST_CASE("probe, compare and report serve a spectral scene") {
    const SpectralFolder folder;
    folder.write_scene(camera({0, 0, 3}, {}, 1) + white_sky + shape("sphere", "", bsdf("roughdielectric:abbe=20")));
    for (const std::string integrator : {"mis", "sppm"}) {
        folder.succeed("render scene.xml --spectral --overwrite --spp 1 --crop 3,4,1,1 --integrator " + integrator);
        const auto path = nlohmann::json::parse(
            folder.succeed("probe scene.checkpoint.exr 3 4 --samples 1 --json").output)["paths"][0];
        CHECK(path["wavelengths"][0] > path["wavelengths"][2]);
        const FilmState film = read_checkpoint(folder / "scene.checkpoint.exr").film;
        for (int channel = 0; channel < Spectrum::channels; ++channel)
            CHECK(path["value"][channel].get<float>() == film.picture().pixels[0][channel]);
    }
    folder.succeed("compare scene.xml --spectral --integrators mis,bdpt --spp 16 --cache cache -o compared");
    folder.succeed("bsdf report conductor:material=Au --spp 1 -o report");
    CHECK(mentions(folder.read("report/spectrum-1-conductor.csv"), "at 75°"));
}

}  // namespace
}  // namespace nacre::test
