#pragma once

#include <filesystem>
#include <string>

namespace nacre {

/// The text of scenes/material-ball.xml, with this type of BSDF on the ball.
std::string material_ball_scene(const std::string& type);

/// Writes a plugin that is ready to build, named after its folder, which must be new or empty. Returns the commands
/// that build and try it.
std::string write_new_plugin(std::filesystem::path folder);

}  // namespace nacre
