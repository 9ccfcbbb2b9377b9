// The meshes, images and measurements that a scene names.
#pragma once

#include "core/scene/description.h"

namespace nacre {

/// Marks those that are there as inputs, for a command that does not read them.
void note_named_files(const SceneDescription& scene);

/// Throws one InputError with a line for each that is missing. `missing` holds the messages of any found so far.
void require_named_files(const SceneDescription& scene, std::vector<std::string> missing = {});

}  // namespace nacre
