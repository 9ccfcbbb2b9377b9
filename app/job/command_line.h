#pragma once

// Settings as the command line spells them, for scripts and for hints.

#include <string>
#include <vector>

#include "app/job/render_job.h"

namespace nacre {

/// The scene's file, and the options that edit it.
std::vector<std::string> scene_arguments(const SceneOptions& scene);

/// The budget, the time between checkpoints, and --strict.
std::vector<std::string> run_arguments(const RenderJob& job);

std::vector<std::string> output_arguments(const OutputOptions& output);

/// Each quoted for a shell, if it needs to be.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace nacre
