#include "app/job/resume.h"

#include "app/job/command_line.h"
#include "app/job/job_record.h"
#include "app/job/plugin_parts.h"
#include "app/job/resident_scene.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {

namespace {

std::filesystem::path scene_file(const RenderJob& stored, const std::filesystem::path& given) {
    if (!given.empty()) return given;
    if (stored.scene.file.filename() == memory::ResidentScene::no_file) {
        throw InputError(
            {stored.checkpoint.string()},
            "its scene was made from a dictionary; make that again in Python, and render it with resume=True");
    }
    std::error_code ignored;
    if (std::filesystem::exists(stored.scene.file, ignored)) return stored.scene.file;
    throw InputError({stored.checkpoint.string()},
                     "its scene is no longer at " + stored.scene.file.string() + "; say where it is with --scene");
}

}  // namespace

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
    job.scene.file = scene_file(stored, changes.scene.file);
    if (!changes.scene.plugins.empty()) job.scene.plugins = changes.scene.plugins;
    if (changes.budget.is_unlimited()) job.budget = stored.budget;
    if (changes.output.files.empty()) job.output.files = stored.output.files;
    if (changes.output.tone_map.empty()) job.output.tone_map = stored.output.tone_map;
    if (changes.output.aovs.empty()) {
        job.output.aovs = stored.output.aovs;
        // An EXR gets these layers unasked, and other files cannot hold them.
        if (!changes.output.files.empty())
            std::erase_if(job.output.aovs,
                          [](const std::string& aov) { return !OutputOptions{.aovs = {aov}}.layers().empty(); });
    }
    // New files are not denoised unless that is asked for again, which is the way to the picture as it was rendered.
    if (changes.output.files.empty() && stored.output.denoise) job.output.denoise = true;
    if (changes.output.files.empty() && stored.output.half) job.output.half = true;
    if (changes.output.files.empty() && changes.output.compression.empty())
        job.output.compression = stored.output.compression;
    if (!changes.checkpoint_every) job.checkpoint_every = stored.checkpoint_every;
    return job;
}

void require_same_scene(const CheckpointHeader& header, const LoadedScene& loaded) {
    Fingerprint before = header.fingerprint;
    before.erase(shard_part);
    const Fingerprint now = loaded.fingerprint();
    accept_rebuilt_plugins(before, now, false);
    const auto change = describe_change(before, now, places_of(loaded.description()));
    if (!change) return;
    accept_rebuilt_plugins(before, now, true);
    throw InputError(*change + (before == now ? ". If it gives the same light as before, nacre resume and nacre merge "
                                                "go on with --accept-changed-plugins"
                                              : ""));
}

std::unique_ptr<LoadedScene> load_scene_of(const CheckpointHeader& header, const std::filesystem::path& path,
                                           const std::filesystem::path& moved_scene, Console& console) {
    RenderJob job = restore_job(header.job, path);
    job.scene.file = scene_file(job, moved_scene);
    auto loaded = std::make_unique<LoadedScene>(job.scene, console.diagnostics());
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
