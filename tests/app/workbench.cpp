#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/bsdf/bake.h"
#include "app/compare/ensemble.h"
#include "app/compare/metrics.h"
#include "io/image/image_files.h"
#include "io/measured/measured_readers.h"
#include "tests/support/bsdfs.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Result run_with_mistakes(const Folder& folder, const std::string& line) {
    std::vector<std::string> arguments = words(line);
    arguments.insert(arguments.end(), {"--plugin", NACRE_PLUGINS "/libmistakes.so"});
    return Program(folder.path(), arguments).finish();
}

TEST_CASE("each classic mistake fails the right checks, with its cause") {
    struct Case {
        std::string name;
        std::string failures;
        std::string cause;
    };
    const Folder folder;
    for (const Case& mistake : std::vector<Case>{{"right_matte", "", ""},
                                                 {"right_brushed", "", ""},
                                                 {"right_ggx", "", ""},
                                                 {"no_pi", "energy ", "off by a constant pi"},
                                                 {"gain", "energy ", ""},
                                                 {"grazing_nan", "finite ", "grazing"},
                                                 {"lopsided", "reciprocity ", ""},
                                                 {"unsqueezed", "reciprocity ", "missing eta squared"},
                                                 {"half_squeezed", "reciprocity ", "wrong power of the index"},
                                                 {"lossy", "lossless ", ""},
                                                 {"undeclared", "isotropy ", "isotropic = false"},
                                                 {"pdf_off", "normalisation ", "off by a constant 1.03"},
                                                 {"no_cosine", "normalisation sampling ", "missing cosine"},
                                                 {"jacobian", "normalisation sampling ", "missing 1/(4 wo.h)"},
                                                 {"missampled_phase", "sampling ", ""},
                                                 {"lossy_phase", "lossless ", "albedo"},
                                                 {"swapped", "sampling ", "swapped tangents"}}) {
        const Result result = run_with_mistakes(folder, "bsdf check --json " + mistake.name);
        INFO(result.output, result.messages);
        CHECK(result.status == (mistake.failures.empty() ? 0 : 1));
        const auto report = nlohmann::json::parse(result.output);
        std::string failures;
        for (const auto& check : report["bsdfs"][0]["checks"]) {
            if (check["passed"]) continue;
            // A wrong pdf changes the weights, and may so gain energy or miss the normalisation too.
            if (mistake.name == "swapped" && check["name"] != "sampling") continue;
            failures += check["name"].get<std::string>() + " ";
            CHECK(mentions(check["cause"], mistake.cause));
            const std::string repeat = check["repeat"];
            const Result again = run_with_mistakes(folder, repeat.substr(6, repeat.find(" --plugin") - 6));
            CHECK(mentions(again.output, check["detail"]));
        }
        CHECK(failures == mistake.failures);
    }
}

TEST_CASE("errors of 1% to 3% in a sampler or in a stochastic f fail at 19 of 20 seeds, and their twins at none") {
    const Folder folder;
    std::map<std::string, int> failures;
    for (int seed = 0; seed < 20; ++seed) {
        const Result result = run_with_mistakes(
            folder,
            fmt::format("bsdf check --json --seed {} right_steep steep slightly_steep right_noisy dim slightly_dim",
                        seed));
        const auto report = nlohmann::json::parse(result.output);
        for (const auto& one : report["bsdfs"]) failures[one["bsdf"]] += one["passed"] ? 0 : 1;
    }
    for (const char* name : {"steep", "slightly_steep", "dim", "slightly_dim"})
        CHECK_MESSAGE(failures.at(name) >= 19, std::string(name));
    CHECK(failures.at("right_steep") + failures.at("right_noisy") == 0);

    // The mean cosine of the samples is 2.11 / 3.11, where 2 / 3 belongs.
    folder.write("a.xml", R"(<scene version="3.0.0">)" + white_sky + camera({0, 0, 1}, {}) +
                              shape("rectangle", "", bsdf("steep")) + "</scene>");
    REQUIRE(run_with_mistakes(folder, "render a.xml --integrator naive --spp 1024").status == 0);
    CHECK(mean_of(decode(read_image(folder / "a.exr"))) == near(1.017 * 2 / 3, 0.001));
}

TEST_CASE("a check says which laws it has skipped and why, and takes traits") {
    const Folder folder;
    const std::string mirror = run(folder, "bsdf check mirror").output;
    CHECK(mentions(mirror, "skip  normalisation  it has only mirror or clear lobes"));
    CHECK(mentions(mirror, "skip  lossless       it does not claim the trait lossless"));
    CHECK(mentions(run(folder, "bsdf check dielectric").output, "ok    lossless"));
    CHECK(run(folder, "bsdf check ggx:multiscatter=false:eta=0:alpha=0.3 --trait lossless").status == 1);
    CHECK(run_with_mistakes(folder, "bsdf check gain --trait conserving=false").status == 0);
    CHECK(mentions(run_with_mistakes(folder, "bsdf check gain").output, "usual causes: "));
    CHECK(mentions(run_with_mistakes(folder, "bsdf check right_noisy").output,
                   "skip  reciprocity    its value is a random"));
    CHECK(run(folder, "bsdf check diffuse --trait shiny").status == 2);
}

TEST_CASE("eval takes a file of directions, however it was saved") {
    const Folder folder;
    const std::string clean = "0 0 1 0 0 2\n-1 0 1 1 0 1\n";
    folder.write("a.txt", clean);
    const std::string values = run(folder, "bsdf eval ggx:alpha=0.5 --directions a.txt").output;
    CHECK(std::stod(values) == near(1 / (4 * pi * sqr(0.5)), 1e-5));
    CHECK(std::stod(values.substr(values.find('\n'))) ==
          near(std::stod(run(folder, "bsdf eval ggx:alpha=0.5 --wo=-1,0,1 --wi 1,0,1").output), 1e-5));
    folder.write("a.txt", "\xEF\xBB\xBF\"WI_X\",wi.y,wi z,wo_x,wo_y,wo_z\r\n");
    CHECK(mentions(run(folder, "bsdf eval ggx --directions a.txt").messages, "a.txt:1: a heading"));
    folder.write("a.txt", "\xEF\xBB\xBF\"WI_X\",wi.y,wiz,wo_x,wo_y,wo_z\r\n0;0;2;0;0;1 # up\r\n\r\n1,0,1,\t-1,0,1");
    CHECK(run(folder, "bsdf eval ggx:alpha=0.5 --directions a.txt").output == values);
    for (const char* line : {"0 0 1 0 0", "0 0 1 0 0 0", "0 0 1 0 0 nan", "0,5;0;1;0;0;1"}) {
        folder.write("a.txt", clean + line);
        const Result result = run(folder, "bsdf eval ggx --directions a.txt");
        CHECK(result.status == 2);
        CHECK(mentions(result.messages, "a.txt:3: "));
    }
}

TEST_CASE("a report keeps channels apart, sweeps a nested parameter, and shows a furnace and errors") {
    const Folder folder;
    folder.write("my paints/red.xml", bsdf("twosided", bsdf("diffuse:reflectance=0.8,0.4,0.2")));
    REQUIRE(Program(folder.path(), {"bsdf", "report", "my paints/red.xml", "--to", "diffuse:reflectance=0.4", "--sweep",
                                    "diffuse.reflectance=0..1", "--spp", "2", "-o", "r"})
                .finish()
                .status == 0);
    CHECK(mentions(folder.read("r/albedo.csv"), "red,green,blue\n\"red\",0,0.4666667,0.8,0.4,0.2\n"));
    CHECK(!mentions(folder.read("r/polar-45.svg"), "my paints"));
    // These are (0.8 / pi + 0.01) / (0.4 / pi + 0.01), and 1.
    CHECK(mentions(folder.read("r/error-slice-1-twosided.csv"), ",1.927179,1,"));
    const auto picture = [&](const char* name) { return decode(read_image(folder / "r" / name)); };
    const Picture furnace = picture("furnace-1-twosided.png");
    CHECK(furnace.at(90, 90)[0] / furnace.at(0, 0)[0] == near(0.8, 0.3));
    CHECK(picture("sweep-1-twosided-0.png").at(90, 70)[0] == 0);
    CHECK(picture("sweep-1-twosided-5.png").at(90, 70)[0] > 0.1);
    CHECK(picture("error-ball-1-twosided.png").at(140, 110).mean() >
          4 * picture("error-ball-1-twosided.png").at(5, 5).mean());
}

TEST_CASE("an outsider's phase function is checked, reported and rendered") {
    const Folder folder;
    std::filesystem::copy_file(NACRE_PLUGINS "/libschlick.so", folder / "schlick.so");
    CHECK(run(folder, "bsdf check schlick --plugin schlick.so").status == 0);
    CHECK(run(folder, "bsdf report schlick:k=0 hg --spp 1 -o report --plugin schlick.so").status == 0);
    // This is 1 / (4 pi).
    CHECK(mentions(folder.read("report/polar-30.csv"), "0.07957"));
    CHECK(mentions(run(folder, "bsdf bake hg -o a.binary").messages, "it is a phase function"));
}

TEST_CASE("a plugin that throws or gives NaN is named") {
    const Folder folder;
    std::filesystem::copy_file(project_file("scenes/material-ball.xml"), folder / "ball.xml");
    const std::string render = "render ball.xml --size 64x64 --no-checkpoint -D material=";
    for (const std::string& line :
         {render + "throws", std::string("bsdf check throws"), std::string("bsdf eval throws --wi 0,0,1 --wo 0,0,1"),
          std::string("bsdf report throws -o r"), std::string("bsdf fit throws --to diffuse"),
          std::string("bsdf bake throws -o a.binary")}) {
        const Result result = run_with_mistakes(folder, line);
        INFO(line, ": ", result.messages);
        CHECK(result.status == 1);
        CHECK(mentions(result.messages, "bsdf 'throws' of the plugin"));
        CHECK(mentions(result.messages, "no formula yet"));
    }
    CHECK(mentions(run_with_mistakes(folder, render + "grazing_nan --spp 256").messages, "libmistakes.so"));
}

TEST_CASE("a GGX that has only eval renders the built-in one's picture, with at most twice its variance") {
    const Folder folder;
    Picture sky{64, 32, {}};
    for (int i = 0; i < 64 * 32; ++i)
        sky.pixels.emplace_back(i % 64 / 4 == 5 && i / 64 / 3 == 3 ? 40.f : i < 64 * 16 ? 1.f : 0.2f);
    write_image(folder / "sky.exr", sky);
    const auto ensemble = [&](const std::string& spec) {
        folder.write(
            "a.xml",
            R"(<scene version="3.0.0"><emitter type="envmap"><string name="filename" value="sky.exr"/></emitter>)" +
                camera({1, 2, 5}, {}, 1.4) + shape("sphere", "", bsdf(spec)) + "</scene>");
        std::vector<Picture> runs;
        for (int seed = 0; seed < 4; ++seed) {
            REQUIRE(
                run_with_mistakes(
                    folder,
                    fmt::format("render a.xml --size 48x48 --spp 64 --sampler independent --seed {} -o a.exr", seed))
                    .status == 0);
            runs.push_back(decode(read_image(folder / "a.exr")));
        }
        return Ensemble(runs);
    };
    const Ensemble tabulated = ensemble("right_ggx");
    const Ensemble built_in = ensemble("ggx:alpha=0.1");
    CHECK(mean_value(tabulated.mean) == near(mean_value(built_in.mean), 0.01));
    CHECK(errors_from(tabulated.variance, built_in.mean).relative_mse <
          2 * errors_from(built_in.variance, built_in.mean).relative_mse);
}

TEST_CASE("a baked BRDF loads as its source, and an anisotropic one is refused") {
    Diagnostics quiet([](const std::string&) {});
    const Folder folder;
    const LoadedBsdf source("ggx:alpha=0.3:eta=0.2,0.9,1.1:k=3", quiet);
    const LoadedBsdf baked(folder.write("a.binary", merl_bytes(bake(source, 1, quiet))).string(), quiet);
    Rng rng(0);
    Estimate error;
    for (int i = 0; i < 1000; ++i) {
        const Vec3 wo = direction_at(70 * rng.uniform(), rng.uniform());
        const Vec3 wi = direction_at(70 * rng.uniform(), rng.uniform());
        const double ratio = mean_value(baked.bsdf(), wo, wi)[i % 3] / mean_value(source.bsdf(), wo, wi)[i % 3];
        // A cell is up to 2 degrees wide.
        CHECK(ratio == near(1, 0.1));
        error.add(ratio - 1);
    }
    CHECK(std::abs(error.mean()) < 0.003);
    CHECK(mentions(refusal([&] { bake(LoadedBsdf("ward:alpha_u=0.3", quiet), 1, quiet); }), "anisotropic"));
}

TEST_CASE("bsdf new refuses a bad name, a name that is taken and a folder that holds files") {
    const Folder folder;
    CHECK(run(folder, "bsdf new satin").status == 0);
    for (const char* name : {"satin", "ggx", "2nd", "a\"b"})
        CHECK(run(folder, std::string("bsdf new ") + name).status == 2);
}

}  // namespace
}  // namespace nacre::test
