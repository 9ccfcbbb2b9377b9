// Outside plugins: shared libraries that register BSDFs, lights and integrators as they are loaded.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "core/scene/description.h"

namespace nacre {

/// Loads one for the life of the process; loading the same bytes again does nothing. Throws an InputError that names
/// the file. No other thread may use the registry meanwhile.
void load_plugin(const std::filesystem::path& file);

/// Loads the files, and the .so files of the folders, that NACRE_PLUGIN_PATH lists between colons.
void load_plugins_on_path();

struct UsedPlugin {
    std::filesystem::path file;
    std::string hash;
};

/// The outside plugins that a scene names, by their labels, such as: bsdf 'velvet'.
std::map<std::string, UsedPlugin> plugins_used_by(const SceneDescription& scene);

/// Runs `work`. If it throws something of a foreign kind, the message names the scene's outside plugins.
void blame_plugins(const SceneDescription& scene, const std::function<void()>& work);

}  // namespace nacre
