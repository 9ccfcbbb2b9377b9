#include "app/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "bsdf/material.h"
#include "core/scene/registry.h"

namespace nacre {
namespace {

using json = nlohmann::ordered_json;

std::array<std::pair<const char*, bool>, 6> named(const Traits& traits) {
    return {{{"reciprocal", traits.reciprocal},
             {"conserving", traits.conserving},
             {"isotropic", traits.isotropic},
             {"delta", traits.delta},
             {"stochastic", traits.stochastic},
             {"lossless", traits.lossless}}};
}

std::string traits_text(const Traits& traits) {
    std::vector<std::string> held;
    for (const auto& [name, holds] : named(traits)) {
        if (holds) held.emplace_back(name);
    }
    return held.empty() ? "none" : fmt::format("{}", fmt::join(held, ", "));
}

/// A bar would end the table's cell.
std::string cell(const std::string& text) {
    std::string escaped;
    for (const char letter : text) escaped += letter == '|' ? std::string("\\|") : std::string(1, letter);
    return escaped;
}

std::string section(const Plugin& plugin) {
    const bool is_bsdf = plugin.kind == Material::kind;
    std::string text = fmt::format("\n### `{}`\n\n{}{}.", plugin.name,
                                   static_cast<char>(std::toupper(plugin.help.empty() ? ' ' : plugin.help[0])),
                                   plugin.help.substr(plugin.help.empty() ? 0 : 1));
    text += is_bsdf ? " Traits: " + traits_text(plugin.traits) + ".\n" : "\n";
    const std::vector<ParameterSummary> parameters = plugin.parameters();
    if (!parameters.empty()) text += "\n| parameter | type | default | range | meaning |\n|---|---|---|---|---|\n";
    for (const ParameterSummary& parameter : parameters) {
        const bool is_nested = parameter.type == "nested";
        text += fmt::format("| `{}` | {}{} | {} | {} | {} |\n", is_nested ? "<" + parameter.name + ">" : parameter.name,
                            cell(parameter.type), is_bsdf && parameter.texturable ? " *" : "",
                            cell(parameter.default_text), parameter.range.describe(), cell(parameter.help));
    }
    return text;
}

}  // namespace

std::string reference_page() {
    std::string page =
        "# Plugin reference\n\n"
        "`nacre reference > docs/reference.md` writes this page from the plugins' own declarations. A type marked * "
        "may\n"
        "also be a texture. The range of a nested element is how many there may be.\n";
    for (const char* kind : {"bsdf", "texture", "medium", "phase", "volume", "shape", "emitter", "sensor", "film",
                             "rfilter", "sampler", "integrator", "keyframe", "tonemap"}) {
        page += fmt::format("\n## `<{}>`\n", kind);
        for (const Plugin* plugin : plugins_of_kind(kind)) page += section(*plugin);
    }
    return page;
}

std::string bsdf_list() {
    std::string lines;
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        lines += fmt::format("{:17} {}{}\n", plugin->name, plugin->help,
                             plugin->library.empty() ? "" : " (" + plugin->library + ")");
    }
    return lines;
}

std::string bsdf_list_json() {
    json list = json::array();
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        json entry{
            {"name", plugin->name}, {"help", plugin->help}, {"traits", json::object()}, {"parameters", json::array()}};
        if (!plugin->library.empty()) entry["library"] = plugin->library;
        for (const auto& [name, holds] : named(plugin->traits)) entry["traits"][name] = holds;
        for (const ParameterSummary& parameter : plugin->parameters()) {
            entry["parameters"].push_back({{"name", parameter.name},
                                           {"type", parameter.type},
                                           {"default", parameter.default_text},
                                           {"lowest", parameter.range.lowest},
                                           {"highest", parameter.range.highest},
                                           {"texturable", parameter.texturable},
                                           {"help", parameter.help}});
        }
        list.push_back(entry);
    }
    return list.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace nacre
