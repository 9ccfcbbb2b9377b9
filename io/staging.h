// The camera and the light that a model is given when it has none.
#pragma once

#include <filesystem>

#include "core/math/bounds.h"
#include "io/course/draft.h"

namespace nacre {

/// Nests a node, with no name, at the top of the scene.
void add_to_scene(SceneDescription& scene, const NodePtr& node);

/// It stands along `backwards` from the box, and sees all of it.
Draft framing_sensor(const Bounds& bounds, const Vec3d& backwards, const SourcePosition& where);

/// Adds an even sky and a sun.
void add_daylight(SceneDescription& scene);

/// Puts an envmap in place of the scene's skies, and of that sun. The scene holds the file's bytes and not its path, so
/// that a checkpoint can move.
void replace_environment(SceneDescription& scene, const std::filesystem::path& image, const SourcePosition& where);

}  // namespace nacre
