#include "app/job/resume.h"

#include "app/job/command_line.h"
#include "app/job/job_record.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {

RenderJob resumed_job(const RenderJob& changes) {
    // Running the job reads the checkpoint again, under its lock, and reports any damage then.
    std::string damage;
    CheckpointHeader header;
    try {
        header = require_checkpoint(changes.checkpoint, [&](const std::string& warning) { damage = warning; }).header;
    } catch (const InputError& error) {
        if (damage.empty()) throw;
        throw InputError(damage + "; " + error.what());
    }

    const RenderJob stored = restore_job(header.job, changes.checkpoint);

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

void require_same_scene(const CheckpointHeader& header, const LoadedScene& loaded) {
    Fingerprint before = header.fingerprint;
    before.erase(shard_part);
    if (const auto change = describe_change(before, loaded.fingerprint(), places_of(loaded.description())))
        throw InputError(*change);
}

std::unique_ptr<LoadedScene> load_scene_of(const CheckpointHeader& header, const std::filesystem::path& path,
                                           Console& console) {
    auto loaded = std::make_unique<LoadedScene>(restore_job(header.job, path).scene, console.diagnostics());
    blame({path.string()}, "its scene is no longer the same", [&] { require_same_scene(header, *loaded); });
    return loaded;
}

bool names_checkpoint(const SceneOptions& options) {
    if (lower_case(options.file.extension().string()) != ".exr" && !is_checkpoint(options.file)) return false;
    if (scene_arguments(options).size() > 1)
        throw InputError({options.file.string()},
                         "a checkpoint has its own settings, and takes no changes to the scene");
    return true;
}

}  // namespace nacre
