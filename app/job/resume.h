#pragma once

#include "app/job/render_job.h"

namespace nacre {

/// The job that is stored in `changes.checkpoint`. Where `changes` has a budget, outputs, a scene file or plugins, they
/// replace the stored ones, and the settings of one run are its own.
RenderJob resumed_job(const RenderJob& changes);

}  // namespace nacre
