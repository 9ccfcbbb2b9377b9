#pragma once

#include <filesystem>
#include <map>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre {

/// Reads a scene of any format. An empty `format` is told from the content; otherwise it is as --format spells it.
/// `defines` are a native scene's <default>s, or the switches glossy_diffuse and all_diffuse for MTL files and
/// solid_glass for glTF. For `whole_meshes`, see MtlRules::is_whole.
SceneDescription read_scene_file(const std::filesystem::path& path, const std::string& format,
                                 const std::map<std::string, std::string>& defines, Diagnostics& diagnostics,
                                 bool whole_meshes = true);

/// Whether it is in a format whose cameras name their own images.
bool names_its_images(const std::filesystem::path& path, const std::string& format);

}  // namespace nacre
