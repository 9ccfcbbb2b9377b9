#pragma once

#include "app/job/render_job.h"
#include "app/job/running_render.h"

namespace nacre {

struct RunFacts {
    double load_seconds;
    int threads;
};

/// Of this process so far.
int64_t peak_memory_bytes();

/// Warns of the first few NaN samples of this run, and says how to replay one. Returns whether there are any.
bool report_invalid_samples(const RenderJob& job, const RunningRender& render, Console& console);

/// Tells the user how a run ended, and writes the job's statistics file if it has one.
void report_render(const RenderJob& job, const RunningRender& render, const RunFacts& facts, Console& console);

}  // namespace nacre
