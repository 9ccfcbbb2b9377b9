// A job as a checkpoint stores it.
#pragma once

#include "app/job/render_job.h"

namespace nacre {

/// JSON. Each path is kept both as it is and relative to the checkpoint, so that either the checkpoint or a folder
/// that holds it and the scene can be moved.
std::string record_job(const RenderJob& job);

/// The job that resumes the checkpoint at `checkpoint`, whose header holds `record`.
RenderJob restore_job(const std::string& record, const std::filesystem::path& checkpoint);

}  // namespace nacre
