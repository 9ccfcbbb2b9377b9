#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/bsdf/fit.h"
#include "app/bsdf/nested_parameters.h"
#include "app/job/running_render.h"
#include "core/text/words.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Diagnostics quiet([](const std::string&) {});

double number(const Node& node, const char* name, int channel = 1) {
    REQUIRE(node.find(name) != nullptr);
    const Value& value = node.find(name)->value;
    return std::holds_alternative<double>(value) ? std::get<double>(value) : std::get<Spectrum>(value)[channel];
}

bool warns(const Fit& fit, const std::string& text) {
    return std::ranges::any_of(fit.warnings, [&](const std::string& warning) { return mentions(warning, text); });
}

TEST_CASE("fitting recovers a model's own parameters to 1%") {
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

/// Sets each parameter that is on by default, and the model's index if it has one.
std::string at_random(const Plugin& plugin, Rng& rng) {
    std::string spec(plugin.name);
    for (const ParameterSummary& one : plugin.parameters()) {
        const bool is_index = one.name == "eta" && one.type == "colour";
        const double usual = is_index ? 1.5 : to_number(one.default_text).value_or(0);
        if (usual == 0 || one.name == "ext_ior" || (one.type != "colour" && !one.type.starts_with("number"))) continue;
        const auto draw = [&] {
            const double u = rng.uniform();
            if (one.range.highest == 1 && one.range.lowest >= 0) return 0.1 + 0.7 * u;
            return std::clamp(usual * (usual > 1 && usual < 2 ? 0.8 + 0.6 * u : 0.5 + 2 * u), one.range.lowest,
                              one.range.highest);
        };
        spec += fmt::format(":{}={:.4g}", one.name, draw());
        for (int channel = 1; channel < 3 && one.type == "colour"; ++channel) spec += fmt::format(",{:.4g}", draw());
    }
    return spec;
}

TEST_CASE("every analytic model fits itself at random settings") {
    Rng rng(1);
    int fitted = 0;
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        const auto needs_more = [](const ParameterSummary& one) {
            return one.required || (one.type == "nested" && one.range.lowest > 0);
        };
        if (std::ranges::any_of(plugin->parameters(), needs_more)) continue;
        const std::string target = at_random(*plugin, rng);
        const Lobe lobes = LoadedBsdf(target, quiet).bsdf().lobes();
        if (!has(lobes, Lobe::smooth) || has(lobes, Lobe::stochastic)) continue;
        const Fit fit = fit_bsdf({std::string(plugin->name), target}, quiet);
        INFO(target, "\n", fit.xml());
        CHECK(fit.log_residual < 1e-3);
        CHECK(!fit.was_ended_by_budget);
        ++fitted;
    }
    CHECK(fitted >= 20);
}

TEST_CASE("a fit finds a distant minimum, and the same bits with any threads") {
    const FitRequest request{
        .model = "cooktorrance", .target = "roughplastic:alpha=0.5:diffuse_reflectance=0.3,0.06,0.07", .diffuse = true};
    const Fit fit = fit_bsdf(request, quiet);
    CHECK(fit.log_residual < 0.03);
    with_threads(1, [&] { CHECK(fit_bsdf(request, quiet).json() == fit.json()); });
}

TEST_CASE("a stochastic coat over a matte base gives back its index, its roughness and its colour to 5%") {
    const Folder folder;
    const auto stack = [&](const std::string& name, const std::string& coat, const std::string& base) {
        return folder.write(name, bsdf("layered", bsdf("roughdielectric" + coat) + bsdf("diffuse" + base))).string();
    };
    const Fit fit = fit_bsdf({.model = stack("model.xml", "", ""),
                              .target = stack("target.xml", ":alpha=0.25:int_ior=1.35", ":reflectance=0.9,0.5,0.2"),
                              .free = {"roughdielectric.alpha", "roughdielectric.int_ior", "diffuse.reflectance"}},
                             quiet);
    const std::vector<NodePtr> parts = workbench::parts_of(fit.bsdf);
    CHECK(number(*parts[1], "alpha") == near(0.25, 0.05));
    CHECK(number(*parts[1], "int_ior") == near(1.35, 0.05));
    for (int channel = 0; channel < 3; ++channel)
        CHECK(number(*parts[2], "reflectance", channel) == near(Spectrum(0.9f, 0.5f, 0.2f)[channel], 0.05));
}

TEST_CASE("two lobes and a film are fitted by their ids") {
    const Folder folder;
    const auto lobes = [&](const std::string& name, double sharp, double broad) {
        constexpr std::string_view lobe = R"(<bsdf type="ggx" id="{}"><float name="alpha" value="{}"/></bsdf>)";
        return folder
            .write(name,
                   bsdf("blendbsdf:weight=0.5", fmt::format(lobe, "sharp", sharp) + fmt::format(lobe, "broad", broad)))
            .string();
    };
    const Fit two = fit_bsdf({.model = lobes("model.xml", 0.1, 0.2),
                              .target = lobes("target.xml", 0.03, 0.4),
                              .free = {"sharp.alpha", "broad.alpha"}},
                             quiet);
    CHECK(two.log_residual < 1e-3);
    CHECK(two.parameters[1].name == "broad.alpha");
    CHECK(mentions(
        refusal([&] { fit_bsdf({.model = lobes("model.xml", 0.1, 0.2), .target = "ggx", .free = {"alpha"}}, quiet); }),
        "sharp.alpha"));

    const auto film = [&](const std::string& name, const std::string& settings) {
        return folder.write(name, bsdf("thinfilm" + settings, bsdf("ggx:eta=2:alpha=0.2"))).string();
    };
    const Fit thick = fit_bsdf(
        {.model = film("model.xml", ""), .target = film("target.xml", ":thickness=730"), .free = {"thickness"}}, quiet);
    CHECK(number(*thick.bsdf, "thickness") == near(730, 0.01));
}

TEST_CASE("a fit keeps a better start, scores what is fixed, and says what is doubtful") {
    const std::string target = "ggx:alpha=0.07:reflectance=0.5";
    const Fit starved = fit_bsdf(
        {.model = "ggx", .target = target, .start = {"alpha=0.07", "reflectance=0.5"}, .evaluations = 1}, quiet);
    CHECK(starved.log_residual == 0);
    const Fit cut = fit_bsdf({.model = "ggx", .target = target, .evaluations = 20}, quiet);
    CHECK(cut.evaluations <= 20);
    CHECK(warns(cut, "budget of 20"));
    CHECK(fit_bsdf({"ggx", target}, quiet).warnings.empty());
    CHECK(warns(fit_bsdf({.model = "ggx", .target = target, .diffuse = true}, quiet),
                "'diffuse.reflectance' scales has vanished"));
    CHECK(warns(fit_bsdf({.model = "ggx:reflectance=1", .target = "diffuse:reflectance=0.1", .free = {"alpha"}}, quiet),
                "'alpha' ends on its bound of 1"));

    // The values differ by a half everywhere.
    const Folder folder;
    const auto scored = nlohmann::json::parse(
        run(folder, "bsdf fit diffuse:reflectance=0.25 --to diffuse --loss cosine --json").output);
    CHECK(scored["loss"].get<double>() == near(0.5, 1e-5));
    CHECK(scored["parameters"].empty());
    CHECK(fit_bsdf({.model = "ggx", .target = target, .only_scores = true}, quiet).log_residual > 0.1);
    CHECK(fit_bsdf({"roughdielectric", "roughdielectric:int_ior=1.3"}, quiet).bsdf->find("ext_ior") == nullptr);
}

}  // namespace
}  // namespace nacre::test
