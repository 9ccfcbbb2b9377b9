#include "app/job/resume.h"

#include "app/job/job_record.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {

RenderJob resumed_job(const RenderJob& changes) {
    // Running the job reads the checkpoint again, under its lock, and reports any damage then.
    std::string damage;
    std::optional<FoundCheckpoint> found;
    try {
        found = find_checkpoint(changes.checkpoint, [&](const std::string& warning) { damage = warning; });
    } catch (const InputError& error) {
        if (damage.empty()) throw;
        throw InputError(damage + "; " + error.what());
    }
    if (!found) throw InputError({changes.checkpoint.string()}, "there is no such checkpoint");
    const RenderJob stored = restore_job(found->checkpoint.header.job, changes.checkpoint);

    RenderJob job = changes;
    job.start = stored.start;
    job.shard = stored.shard;
    job.scene = stored.scene;
    if (!changes.scene.file.empty()) job.scene.file = changes.scene.file;
    if (!changes.scene.plugins.empty()) job.scene.plugins = changes.scene.plugins;
    if (changes.budget.is_unlimited()) job.budget = stored.budget;
    if (changes.output.files.empty()) job.output.files = stored.output.files;
    if (changes.output.aovs.empty()) job.output.aovs = stored.output.aovs;
    // New files are not denoised unless that is asked for again, which is the way to the picture as it was rendered.
    if (changes.output.files.empty() && stored.output.denoise) job.output.denoise = true;
    if (!changes.checkpoint_every) job.checkpoint_every = stored.checkpoint_every;
    return job;
}

}  // namespace nacre
