#pragma once

#include <filesystem>

#include "core/scene/description.h"

namespace nacre::mitsuba {

/// Writes native XML that reads back as the same tree. Meshes and images stay where they are, and the file refers to
/// their folders. Arrays go to a second file, whose name has .arrays added. Throws an OutputError.
void write_scene(const SceneDescription& scene, const std::filesystem::path& path);

/// One node, with all that it holds, to be pasted into a scene.
std::string text_of_element(const NodePtr& node);

}  // namespace nacre::mitsuba
