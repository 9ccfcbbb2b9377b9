#pragma once

#include <vector>

#include "app/job/render_job.h"

namespace nacre {

/// The job itself; or, where it names no output and its scene does, one job for each camera that it does not rule out.
std::vector<RenderJob> jobs_for_named_images(const RenderJob& job);

}  // namespace nacre
