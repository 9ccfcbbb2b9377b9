#pragma once

#include <filesystem>
#include <optional>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::pbrt {

/// `version` is 3 or 4. If it is left out, a scene is of version 4 unless it has words that only version 3 knows.
SceneDescription read_scene(const std::filesystem::path& path, std::optional<int> version, Diagnostics& diagnostics);

/// Whether the first word of a text, after any comments, is one of pbrt's directives.
bool starts_with_directive(std::string_view text);

}  // namespace nacre::pbrt
