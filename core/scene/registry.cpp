#include "core/scene/registry.h"

#include <fmt/format.h>

#include <map>

#include "core/scene/first_release.h"
#include "core/scene/input_error.h"
#include "core/scene/unsupported.h"
#include "core/text/words.h"

namespace nacre {
namespace {

/// By kind and name. Made on first use, since plugins register while static objects are still being constructed.
auto& table() {
    static std::map<std::pair<std::string_view, std::string_view>, Plugin> plugins;
    return plugins;
}

/// While a library is being loaded, what it offers.
std::vector<Plugin>* offered = nullptr;

std::string default_text(const Parameter& parameter) {
    if (parameter.is_required) return "required";
    if (!parameter.fallback.empty()) return std::string(parameter.fallback);
    return parameter.was_given != nullptr ? "" : parameter.value_text();
}

}  // namespace

std::vector<ParameterSummary> summarize(const Parameters& parameters) {
    std::vector<ParameterSummary> summaries;
    for (const Parameter& parameter : parameters.list()) {
        if (std::holds_alternative<Parameter::Ignored>(parameter.field)) continue;
        const bool numeric =
            std::holds_alternative<float*>(parameter.field) || std::holds_alternative<Spectrum*>(parameter.field);
        summaries.push_back({std::string(parameter.name), parameter.type_name(), default_text(parameter),
                             parameter.range, std::string(parameter.help), parameter.is_required,
                             numeric && !parameter.is_constant});
    }
    return summaries;
}

void register_plugin(const Plugin& plugin) {
    if (offered != nullptr) return offered->push_back(plugin);
    table().try_emplace({plugin.kind, plugin.name}, plugin);
}

void register_library(const std::string& file, const std::string& hash, const std::function<void()>& load) {
    std::vector<Plugin> plugins;
    offered = &plugins;
    const std::unique_ptr<std::vector<Plugin>*, decltype([](auto** pointer) { *pointer = nullptr; })> reset(&offered);
    load();
    if (plugins.empty())
        throw InputError("it registers nothing; does it have a static Registration or BsdfRegistration?");
    for (Plugin& plugin : plugins) {
        plugin.library = file;
        plugin.library_hash = hash;
        const auto [known, is_new] = table().try_emplace({plugin.kind, plugin.name}, plugin);
        if (is_new) continue;
        const std::string& owner = known->second.library;
        if (owner.empty() && !is_in_first_release(plugin.kind, plugin.name)) {
            plugin.shadows_built_in = true;
            known->second = plugin;
            continue;
        }
        throw InputError(fmt::format("the {} '{}' is already defined by {}", plugin.kind, plugin.name,
                                     owner.empty() ? "Nacre" : owner));
    }
}

const Plugin& find_plugin(std::string_view kind, std::string_view name) {
    if (const auto found = table().find({kind, name}); found != table().end()) return found->second;
    if (is_unsupported_plugin(kind, name)) {
        throw InputError(fmt::format("Mitsuba's {} '{}' is not supported by Nacre", kind, name));
    }
    std::vector<std::string_view> names;
    for (const Plugin* plugin : plugins_of_kind(kind)) names.push_back(plugin->name);
    throw InputError(fmt::format("unknown {} '{}'{}{}", kind, name, names.empty() ? "" : "; ", suggest(name, names)));
}

bool is_registered(std::string_view kind, std::string_view name) { return table().contains({kind, name}); }

std::vector<const Plugin*> plugins_of_kind(std::string_view kind) {
    std::vector<const Plugin*> plugins;
    for (const auto& [key, plugin] : table()) {
        if (plugin.kind == kind) plugins.push_back(&plugin);
    }
    return plugins;
}

}  // namespace nacre
