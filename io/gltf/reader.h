#pragma once

#include <filesystem>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::gltf {

/// Reads the default scene of a .gltf or a .glb. `solid_glass` makes a solid of every material that transmits.
SceneDescription read_scene(const std::filesystem::path& path, bool solid_glass, Diagnostics& diagnostics);

}  // namespace nacre::gltf
