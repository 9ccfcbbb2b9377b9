#include "app/job/plugin_parts.h"

#include "app/plugins.h"
#include "core/scene/registry.h"

namespace nacre {
namespace {

constexpr std::string_view prefix = "the plugin for ";

/// The first release recorded the hash alone, so its interface reads as empty.
std::string_view interface_of(std::string_view value) { return value.substr(std::min(value.find(' '), value.size())); }

}  // namespace

void add_plugin_parts(const SceneDescription& scene, Fingerprint& parts) {
    for (const auto& [label, plugin] : plugins_used_by(scene))
        parts[std::string(prefix) + label] = plugin.hash + " " + interface_marker.data();
}

std::vector<std::string> accept_rebuilt_plugins(Fingerprint& parts, const Fingerprint& others, bool even_if_changed) {
    std::vector<std::string> warnings;
    for (auto& [name, value] : parts) {
        const auto other = others.find(name);
        if (!name.starts_with(prefix) || other == others.end() || other->second == value) continue;
        if (!even_if_changed && interface_of(value) == interface_of(other->second)) continue;
        value = other->second;
        warnings.push_back(name +
                           " has been built again; the picture is right only if it gives the same light as before");
    }
    return warnings;
}

void forget_plugin_files(Fingerprint& parts) {
    for (auto& [name, value] : parts) {
        if (name.starts_with(prefix)) value.clear();
    }
}

}  // namespace nacre
