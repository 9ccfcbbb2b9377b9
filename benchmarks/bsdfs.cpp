#include <fmt/format.h>

#include "app/bsdf/figures.h"
#include "app/job/scene_options.h"
#include "benchmarks/benchmarks.h"
#include "bsdf/material.h"
#include "core/sampling/warp.h"
#include "core/scene/builder.h"
#include "core/scene/registry.h"
#include "core/schedule/flush_denormals.h"
#include "core/schedule/stopwatch.h"
#include "io/file_assets.h"

namespace nacre::bench {
namespace {

/// A label, a model, and what it holds.
struct Case {
    std::string label;
    std::string spec;
    std::vector<std::string> nested;
};

const std::string metal = "ggx:eta=0.2:k=3";

std::vector<Case> cases(std::span<const std::filesystem::path> measured) {
    std::vector<Case> all{{"ggx with Fresnel", metal}, {"ggx, multiscatter", metal + ":multiscatter=true"}};
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        const auto is_needed = [](const ParameterSummary& parameter) {
            return parameter.required || (parameter.type == "nested" && parameter.range.lowest > 0);
        };
        if (std::ranges::none_of(plugin->parameters(), is_needed))
            all.push_back({std::string(plugin->name), std::string(plugin->name)});
    }
    all.insert(
        all.end(),
        {{"principled, every lobe", "principled:metallic=0.3:sheen=0.5:clearcoat=0.5:spec_trans=0.3:flatness=0.5"},
         {"composite of 2", "composite:weights=0.5,0.5", {"diffuse", metal}},
         {"thinfilm on ggx", "thinfilm", {metal}},
         {"thinfilm, 6 films", "thinfilm:thickness=90,400,90,400,90,400:film_eta=1.4,1.6,1.4,1.6,1.4,1.6", {metal}},
         {"thinfilm, textured", "thinfilm", {metal, "thickness_scale"}},
         {"layered, 2", "layered", {"roughdielectric", "diffuse"}},
         {"layered, 4",
          "layered",
          {"roughdielectric", "dielectric:int_ior=1.3", "roughdielectric:int_ior=1.7", metal}}});
    for (const auto& file : measured) all.push_back({file.filename().string(), "measured:filename=" + file.string()});
    return all;
}

Timing measure(const Case& model) {
    const NodePtr node = parse_plugin_spec("bsdf", model.spec, {model.label});
    for (const std::string& nested : model.nested) {
        if (nested == "thickness_scale") {
            node->add("texture", "checkerboard", nested);
        } else {
            node->children.push_back({"", parse_plugin_spec("bsdf", nested, {model.label}), {}});
        }
    }
    FileAssets assets({});
    Diagnostics diagnostics([](const std::string&) {});
    Builder builder(assets, diagnostics);
    Arena arena;
    return time_calls(builder.build<Material>(*node).at({}, arena));
}

}  // namespace

void bsdfs(std::span<const std::filesystem::path> measured) {
    [[maybe_unused]] const FlushDenormals flush;
    const Timing ggx = measure({"ggx", "ggx"});
    fmt::print("{:32} {:>8} {:>8} {:>10} {:>10}\n", "ns a call", "eval", "sample", "eval/ggx", "sample/ggx");
    for (const Case& model : cases(measured)) {
        const auto [evaluate, sample] = measure(model);
        fmt::print("{:32} {:8.1f} {:8.1f} {:10.1f} {:10.1f}\n", model.label, evaluate, sample, evaluate / ggx.evaluate,
                   sample / ggx.sample);
    }
}

}  // namespace nacre::bench
