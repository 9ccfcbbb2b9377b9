#pragma once

#include "app/job/render_job.h"
#include "app/job/running_render.h"

namespace nacre {

struct RunFacts {
    double load_seconds;
    int threads;
};

/// Tells the user how a run ended, and writes the job's statistics file if it has one.
void report_render(const RenderJob& job, const RunningRender& render, const RunFacts& facts, Console& console);

}  // namespace nacre
