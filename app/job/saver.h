#pragma once

#include "app/job/outputs.h"
#include "app/job/running_render.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {

/// Puts a render's checkpoint and images on disk, and deals with a disk that will not take them.
class Saver {
public:
    /// `store` is null for a job that keeps no checkpoint.
    Saver(const RenderJob& job, CheckpointStore* store, const Outputs& outputs, Console& console)
        : job_(job), store_(store), outputs_(outputs), console_(console) {}

    /// While the workers go on. A failure is only a warning, and a request to stop cuts it short. Returns whether the
    /// checkpoint was saved.
    bool save_meanwhile(const RunningRender& render);

    /// Once they have ended. Throws an OutputError. Where the work would be lost, it first keeps trying for as long as
    /// that work took.
    void save_last(const RunningRender& render, bool with_checkpoint);

private:
    void write_images(const CheckpointHeader& header, const FilmState& film) const;

    const RenderJob& job_;
    CheckpointStore* store_;
    const Outputs& outputs_;
    Console& console_;
    Stopwatch since_saved_;
};

}  // namespace nacre
