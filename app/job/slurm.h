#pragma once

// A render as a Slurm job array, and a job that merges its shards.

#include <filesystem>
#include <string>
#include <vector>

#include "app/console.h"
#include "app/job/render_job.h"

namespace nacre {

/// What `nacre submit` takes.
struct Submission {
    /// Its images are those of the merge. Its checkpoint and shard are not used.
    RenderJob job;
    uint32_t shards = 1;
    /// The nacre that the nodes run.
    std::filesystem::path program;
    /// Both jobs get these.
    std::vector<std::string> sbatch_options;
};

struct BatchScripts {
    /// Holds the shards and the scripts.
    std::filesystem::path folder;
    std::string render;
    /// A sequence has none, since its tasks render whole frames.
    std::string merge;
    uint32_t shards = 1;
};

/// Loads the scene, so that a mistake shows now and not after the wait in the queue. Writes nothing.
BatchScripts write_scripts(const Submission& submission, Console& console);

struct FiledJobs {
    std::string render;
    std::string merge;
};

/// Saves the scripts, and hands them to sbatch. Returns the jobs' ids.
FiledJobs file_jobs(const BatchScripts& scripts, const std::vector<std::string>& sbatch_options);

}  // namespace nacre
