#pragma once

#include <filesystem>
#include <vector>

#include "app/console.h"
#include "app/job/render_job.h"

namespace nacre {

/// What `nacre merge` takes.
struct MergeJob {
    std::vector<std::filesystem::path> checkpoints;
    OutputOptions output;
    /// Where the scene is now, if it has moved. AOVs and denoising read it.
    std::filesystem::path scene;
    /// Makes a missing or unfinished shard an error.
    bool strict = false;
    /// Merges shards even if they were rendered with different builds of a plugin.
    bool accepts_changed_plugins = false;
};

/// Sums the shards of one render, in an order of their own, and writes the images. A shard given twice, or one of
/// another render, is an InputError. Missing shards only add noise, and get a warning.
void merge_shards(const MergeJob& job, Console& console);

}  // namespace nacre
