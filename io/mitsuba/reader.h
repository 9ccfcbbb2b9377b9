#pragma once

#include <filesystem>
#include <map>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::mitsuba {

/// Reads Mitsuba XML of versions 0.5 to 3. `defines` come before the file's own <default>s. A file that holds one
/// object, such as a <bsdf>, reads as a scene of that object alone.
SceneDescription read_scene(const std::filesystem::path& path, const std::map<std::string, std::string>& defines,
                            Diagnostics& diagnostics);

}  // namespace nacre::mitsuba
