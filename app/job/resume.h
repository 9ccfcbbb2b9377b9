#pragma once

// Taking up the work that a checkpoint holds.

#include <memory>

#include "app/job/job_record.h"
#include "app/job/loaded_scene.h"
#include "app/job/render_job.h"
#include "io/checkpoint/checkpoint.h"

namespace nacre {

/// The part of a checkpoint's fingerprint that is not the scene's.
inline constexpr const char* shard_part = "--shard";

/// Samples that are added to a checkpoint of the first release, or merged with one, may show a corrected scene.
inline constexpr std::string_view first_release_warning =
    "this render began in a release that showed some files and lamps wrongly, and docs/long-renders.md lists them; "
    "if the scene has one, its old and new samples show different scenes";

/// The job that is stored in `changes.checkpoint`. Where `changes` has a budget, outputs, a scene file or plugins, they
/// replace the stored ones, and the settings of one run are its own.
RenderJob resumed_job(const RenderJob& changes);

/// Throws an InputError that names what has changed since the checkpoint was made.
void require_same_scene(const CheckpointHeader& header, const LoadedScene& loaded);

/// The scene of the checkpoint at `path`, with its settings; `moved_scene` may say where it is now. Throws an
/// InputError if it has changed.
std::unique_ptr<LoadedScene> load_scene_of(const CheckpointHeader& header, const std::filesystem::path& path,
                                           const std::filesystem::path& moved_scene, Console& console);

/// Whether a checkpoint stands where a scene could. Options that would change its scene are an InputError.
bool names_checkpoint(const SceneOptions& options);

}  // namespace nacre
