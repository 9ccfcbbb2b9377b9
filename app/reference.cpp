#include "app/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/bsdf/model_notes.h"
#include "app/bsdf/studio.h"
#include "app/job/display.h"
#include "app/job/loaded_scene.h"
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

std::optional<workbench::ModelNotes> notes_on(const Plugin& plugin) {
    return plugin.kind == Material::kind && plugin.library.empty() ? workbench::notes_on(plugin.name) : std::nullopt;
}

std::string illustration(const workbench::ModelNotes& notes) {
    return fmt::format("\n```text\n{}\n```\n{}\n![A ball of this example](balls/{}.jpg)\n\n```xml\n{}```\n",
                       notes.formula, notes.source.empty() ? "" : fmt::format("\n{}.\n", notes.source), notes.name,
                       notes.example());
}

std::string section(const Plugin& plugin) {
    const bool is_bsdf = plugin.kind == Material::kind;
    std::string text = fmt::format("\n### `{}`\n\n{}{}.", plugin.name,
                                   static_cast<char>(std::toupper(plugin.help.empty() ? ' ' : plugin.help[0])),
                                   plugin.help.substr(plugin.help.empty() ? 0 : 1));
    text += is_bsdf ? " Traits: " + traits_text(plugin.traits) + ".\n" : "\n";
    if (const auto notes = notes_on(plugin)) text += illustration(*notes);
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
        "`nacre reference --balls docs/balls > docs/reference.md` writes this page from the plugins' own declarations, "
        "and\n"
        "renders its examples in `scenes/material-ball.xml`. A type marked * may\n"
        "also be a texture. The range of a nested element is how many there may be.\n";
    for (const char* kind : {"bsdf", "texture", "medium", "phase", "volume", "shape", "emitter", "sensor", "film",
                             "rfilter", "sampler", "integrator", "keyframe", "tonemap"}) {
        page += fmt::format("\n## `<{}>`\n", kind);
        if (kind == Material::kind) page += fmt::format("\n{}", workbench::formula_symbols);
        for (const Plugin* plugin : plugins_of_kind(kind)) page += section(*plugin);
    }
    return page;
}

void write_reference_balls(const std::filesystem::path& folder, uint32_t samples, Console& console) {
    std::filesystem::create_directories(folder);
    const workbench::Studio studio(folder, samples, false, console);
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        const auto notes = notes_on(*plugin);
        if (!notes) continue;
        PendingFile example(folder / "example.xml");
        example.write(0, "<scene version=\"3.0.0\">" + notes->example() + "</scene>");
        const SceneDescription scene = read_description({.file = example.temporary()}, console.diagnostics());
        const std::string name(plugin->name);
        Display("agx:exposure=0.7")
            .write(folder / (name + ".jpg"), studio.ball({scene.root->children[0].node, {"."}}, name, 160));
    }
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
