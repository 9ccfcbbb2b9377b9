#pragma once

#include "app/job/render_job.h"

namespace nacre::sequence {

/// Takes A, A..B or A..B:STEP. Throws an InputError.
std::vector<int> parse_frames(std::string_view text);

/// Gives a job for each of the shard's frames. They share the meshes and the images that stay the same, and one
/// exposure.
std::vector<RenderJob> jobs_for_frames(const RenderJob& job, Console& console);

}  // namespace nacre::sequence
