#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/bsdf/bake.h"
#include "app/bsdf/fit.h"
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

TEST_CASE("fitting recovers a model's own parameters to 1%") {
    Diagnostics quiet([](const std::string&) {});
    const auto number = [](const Node& node, const char* name) {
        REQUIRE(node.find(name) != nullptr);
        const Value& value = node.find(name)->value;
        return std::holds_alternative<double>(value) ? std::get<double>(value) : std::get<Spectrum>(value)[1];
    };
    for (const auto loss : {FitRequest::Loss::log, FitRequest::Loss::cosine}) {
        const Fit ggx = fit_bsdf({"ggx", "ggx:alpha=0.07:reflectance=0.9,0.6,0.3", loss}, quiet);
        CHECK(number(*ggx.bsdf, "alpha") == near(0.07, 0.01));
        CHECK(number(*ggx.bsdf, "reflectance") == near(0.6, 0.01));
        const Fit ward = fit_bsdf({"ward", "ward:alpha_u=0.08:alpha_v=0.35:reflectance=0.4", loss}, quiet);
        CHECK(number(*ward.bsdf, "alpha_u") == near(0.08, 0.01));
        CHECK(number(*ward.bsdf, "alpha_v") == near(0.35, 0.01));
        CHECK(ward.log_residual < 1e-3);
    }
    const Folder folder;
    const auto sum = folder.write("sum.xml", bsdf("composite:weights=1,1", bsdf("diffuse:reflectance=0.3") +
                                                                               bsdf("ggx:alpha=0.15:reflectance=0.2")));
    const Fit both = fit_bsdf({.model = "ggx", .target = sum.string(), .diffuse = true}, quiet);
    CHECK(number(*both.bsdf->children[0].node, "reflectance") == near(0.3, 0.01));
    const LoadedBsdf pasted(folder.write("pasted.xml", both.xml()).string(), quiet);
    CHECK(mean_value(pasted.bsdf(), {0, 0, 1}, {0, 0, 1})[0] == near(0.3 / pi + 0.2 / (4 * pi * sqr(0.15)), 0.01));
    CHECK(fit_bsdf({"diffuse", "ggx"}, quiet).log_residual > 0.5);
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
