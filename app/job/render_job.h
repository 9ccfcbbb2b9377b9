#pragma once

#include <algorithm>

#include "app/console.h"
#include "app/job/scene_options.h"
#include "core/schedule/scheduler.h"
#include "io/image/image_files.h"

namespace nacre {

/// The images to make of a film.
struct OutputOptions {
    std::vector<std::filesystem::path> files;
    /// Any of albedo, normal, depth, variance, samples, lights, object, material and bands:N[:FROM-TO].
    std::vector<std::string> aovs;
    bool denoise = false;
    /// NAME[:KEY=VALUE...], for 8-bit images. Empty takes the scene's.
    std::string tone_map;
    /// It is given each picture that is written, with its layers. A job that has this needs no files.
    std::function<void(const Picture&, std::span<const ImageLayer>, const Metadata&)> receiver;

    /// Stores an EXR's colours in half floats.
    bool half = false;
    /// This is an EXR's, as OpenImageIO names it. Empty is a quick zip.
    std::string compression;

    /// Gives those of the AOVs that are among a film's `layers`, as that spells them.
    std::string layers() const;
    /// Gives what follows the colon of an AOV bands:N, which the film must gather from the start; or nothing.
    std::string bands() const;
};

/// A render from its scene file to its images: what `nacre render` takes.
struct RenderJob {
    /// What to do about a checkpoint that is already there.
    enum class Start : uint8_t { refuse_unfinished, resume, overwrite };

    // A checkpoint stores these.
    SceneOptions scene;
    /// Its seconds count across resumes. With no limit, the scene's sample count is one.
    Budget budget;
    /// That of an earlier run, whose bias lasts until every tile has the same count.
    std::optional<double> earlier_noise;
    Shard shard;
    /// With no files, those that the scene names, or else an EXR named after it.
    OutputOptions output;
    /// Seconds. By default, `default_checkpoint_interval`.
    std::optional<double> checkpoint_every;

    // These belong to one run.
    /// By default it lies beside the first output.
    std::filesystem::path checkpoint;
    bool keeps_checkpoint = true;
    Start start = Start::refuse_unfinished;
    /// 0 is one for each core.
    int threads = 0;
    bool strict = false;
    /// 0 is any free port.
    std::optional<int> watch_port;
    std::filesystem::path stats;
    /// Resumes a checkpoint even if a plugin's file has changed.
    bool accepts_changed_plugins = false;

    /// The causes of bias that the integrator, the sampler and the filter have declared. The run fills them in, and a
    /// checkpoint stores them.
    std::optional<std::vector<std::string>> biased_by;

    /// Whether the budget's seconds come on top of those that the checkpoint has had.
    bool adds_time = false;
    /// If not, a render that finishes leaves its checkpoint as the last save made it, for the caller to delete.
    bool saves_when_finished = true;

    /// This is A..B or A..B:STEP for a sequence, whose frames a shard then takes in turn with the others.
    std::string frames;
    /// If so, a render that was finished already leaves its images as they are.
    bool keeps_finished_images = false;

    /// Makes the scene gather the bands and the layers that the outputs ask for. Throws an InputError if it gathers
    /// others.
    void gather_bands();
};

/// Seconds between saves, where the last one took `cost`.
inline double default_checkpoint_interval(double cost) { return std::max(60.0, 100 * cost); }

enum class Outcome : uint8_t { finished, stopped };

/// Throws an InputError for bad input, and an OutputError for a result that cannot be written. It stops, and saves,
/// when asked through signals.h.
Outcome run_job(const RenderJob& job, Console& console);

}  // namespace nacre
