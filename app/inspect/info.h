#pragma once

#include <string>

#include "app/console.h"
#include "app/job/scene_options.h"

namespace nacre {

/// The facts of a scene, or of the checkpoint that `options.file` names instead: a line each, or JSON.
std::string file_info(const SceneOptions& options, bool as_json, Console& console);

}  // namespace nacre
