#include "app/job/render_job.h"

#include <fmt/format.h>

#include "app/job/declared_bias.h"
#include "app/job/job_record.h"
#include "app/job/job_report.h"
#include "app/job/named_images.h"
#include "app/job/outputs.h"
#include "app/job/plugin_parts.h"
#include "app/job/resume.h"
#include "app/job/running_render.h"
#include "app/job/saver.h"
#include "app/job/scene_warnings.h"
#include "app/job/sequence.h"
#include "app/job/signals.h"
#include "app/plugins.h"
#include "app/version.h"
#include "app/watch/watch_server.h"
#include "core/text/durations.h"
#include "integrators/guided/advice.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/file_guard.h"
#include "io/followed_folder.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

RenderJob completed(RenderJob job) {
    const std::string shard =
        job.shard.count > 1 ? fmt::format(".shard-{}-of-{}", job.shard.index, job.shard.count) : "";
    const bool has_output = !job.output.files.empty();
    const fs::path stem = has_output ? fs::path(job.output.files[0]).replace_extension() : job.scene.file.stem();
    if (!has_output && !job.output.receiver) job.output.files.emplace_back(stem.string() + shard + ".exr");
    job.output.files.erase(std::ranges::unique(job.output.files).begin(), job.output.files.end());
    job.gather_bands();
    if (job.checkpoint.empty()) job.checkpoint = stem.string() + shard + ".checkpoint.exr";
    return job;
}

class JobRunner {
public:
    JobRunner(RenderJob job, Console& console)
        : job_(completed(std::move(job))),
          console_(console),
          diagnostics_(console.warnings(), job_.strict),
          outputs_(job_.output),
          store_(job_.keeps_checkpoint ? std::make_unique<CheckpointStore>(job_.checkpoint) : nullptr) {}

    Outcome run() {
        std::optional<Checkpoint> earlier = find_earlier_work();
        job_.scene.strata = job_.budget.samples.value_or(0);
        const bool may_be_left = earlier && take_over(*earlier);
        const bool was_finished = earlier && earlier->header.finished;
        const std::string earlier_job = earlier ? earlier->header.job : "";
        if (earlier) outputs_.adopt(earlier->header.guides);
        const uint64_t samples_before = earlier ? earlier->film.total_samples() : 0;

        const Stopwatch loading;
        std::unique_ptr<LoadedScene> loaded;
        const int threads =
            with_threads(job_.threads, [&] { loaded = std::make_unique<LoadedScene>(job_.scene, diagnostics_); });
        const double load_seconds = loading.seconds();
        claim_files();
        outputs_.suggest_tone_map(loaded->tone_map());
        job_.output.tone_map = outputs_.suggest_tone_map(earlier_tone_map_);
        job_.biased_by = declared_bias(loaded->integrator(), loaded->scene());
        job_.scene.plugins.clear();
        for (const auto& [label, plugin] : plugins_used_by(loaded->description()))
            job_.scene.plugins.push_back(plugin.file);
        if (job_.budget.is_unlimited())
            job_.budget.samples = loaded->scene().camera().sampler().settings().sample_count;
        Checkpoint start = starting_point(*loaded, std::move(earlier));
        blame_plugins(loaded->description(), [&] { with_threads(job_.threads, [&] { outputs_.prepare(*loaded); }); });

        if (replaces_long_render_)
            console_.warn("the earlier render's checkpoint is kept as " + store_->set_aside().string());
        const signals::UnsavedWork guard;
        RunningRender render(loaded->scene(), loaded->integrator(), job_.shard, std::move(start), job_.budget,
                             job_.threads);
        std::optional<WatchServer> page;
        if (job_.watch_port) {
            page.emplace(*job_.watch_port, job_.scene.file.filename().string(), *loaded, render, job_.output.tone_map);
            console_.announce("watch it at " + page->address());
        }
        blame_plugins(loaded->description(), [&] { watch_over(*loaded, render, page, samples_before == 0); });
        const bool is_unchanged =
            may_be_left && render.header().finished && render.film().at_rest().total_samples() == samples_before;
        // A frame is skipped on the word of its checkpoint, which must therefore tell of the latest images.
        const bool has_new_look = was_finished && (job_.output.tone_map != earlier_tone_map_ ||
                                                   (job_.keeps_finished_images && earlier_job != render.header().job));
        const bool is_wanted = job_.saves_when_finished || !render.header().finished;
        if (job_.keeps_finished_images && is_unchanged && earlier_job == render.header().job && has_final_images()) {
            console_.note(job_.output.files[0].string() + " is finished already");
            return Outcome::finished;
        }
        with_threads(job_.threads, [&] {
            if (is_wanted && !is_unchanged && deserves_guides(*loaded, render)) outputs_.prepare(*loaded, true);
            saver_.save_last(render, is_wanted && (!is_unchanged || has_new_look));
        });
        job_.checkpoint = FollowedFolder::place_of(job_.checkpoint);
        for (fs::path& file : job_.output.files) file = FollowedFolder::place_of(file);
        report_render(job_, render, {load_seconds, threads}, console_);
        return render.header().finished ? Outcome::finished : Outcome::stopped;
    }

private:
    /// A run that was killed after its last checkpoint has left earlier images.
    bool has_final_images() const {
        std::error_code ignored;
        return std::ranges::all_of(outputs_.files(), [&](const fs::path& file) {
            return fs::last_write_time(file, ignored) > fs::last_write_time(job_.checkpoint, ignored);
        });
    }

    /// The denoiser's guides take 32 rays a pixel, which is little beside a long render.
    bool deserves_guides(const LoadedScene& loaded, const RunningRender& render) const {
        return store_ && job_.shard.index == 0 && render.header().finished && !signals::stop_requested() &&
               render.film().mean_samples() >= 256 && !loaded.integrator().facts().is_view;
    }

    void claim_files() {
        std::vector<fs::path> files = outputs_.files();
        if (!job_.stats.empty()) files.push_back(job_.stats);
        std::vector<fs::path> checkpoints;
        if (store_) checkpoints = {job_.checkpoint, previous_checkpoint(job_.checkpoint)};
        require_outputs(files, checkpoints);
        files.push_back(job_.checkpoint);
        for (const fs::path& file : files) {
            for (const fs::path& folder : {file.parent_path(), behind_links(file).parent_path()})
                folders_.try_emplace(folder, folder, console_.warnings());
        }
    }

    std::optional<Checkpoint> find_earlier_work() {
        if (!store_) return std::nullopt;
        if (job_.start == RenderJob::Start::resume) return store_->resume(console_.warnings());
        const auto refuse = [&](const std::string& cause) {
            if (job_.start == RenderJob::Start::overwrite) return;
            throw InputError(cause +
                             ". Give --resume to go on from it, --overwrite to replace it, or another --checkpoint");
        };
        std::optional<FoundCheckpoint> found;
        try {
            found = find_checkpoint(job_.checkpoint, console_.warnings());
        } catch (const InputError& error) {
            replaces_long_render_ = dynamic_cast<const NewerCheckpoint*>(&error) != nullptr;
            refuse(error.what());
        }
        if (!found) return std::nullopt;
        const auto& [header, film] = found->checkpoint;
        // Any render can be taken further, so one that took a while is worth keeping.
        constexpr double worth_keeping = 60;
        replaces_long_render_ = header.seconds >= worth_keeping;
        if (!header.finished) {
            refuse(fmt::format("{}: it holds an unfinished render, with {:.1f} samples a pixel",
                               job_.checkpoint.string(), film.mean_samples()));
        }
        return std::nullopt;
    }

    /// Keeps the earlier run's settings that this one lacks. Returns whether its checkpoint should stay as it is, if no
    /// sample is added: a budget that is spent already must not mark it finished.
    bool take_over(const Checkpoint& earlier) {
        const RenderJob stored = restore_job(earlier.header.job, job_.checkpoint);
        job_.scene.strata = stored.scene.strata;
        job_.scene.revision = stored.scene.revision;
        if (job_.scene.bands.empty()) job_.scene.bands = stored.scene.bands;
        // The film's layers are those that it began with, however they were asked for.
        job_.scene.layers = stored.scene.layers;
        outputs_.require_gathered(earlier.film);
        earlier_tone_map_ = stored.output.tone_map;
        if (job_.adds_time && job_.budget.seconds) *job_.budget.seconds += earlier.header.seconds;
        job_.earlier_noise = stored.budget.noise ? stored.budget.noise : stored.earlier_noise;
        if (job_.budget.is_unlimited()) job_.budget = stored.budget;
        if (job_.budget == stored.budget) return earlier.header.finished;

        if (job_.budget.seconds && *job_.budget.seconds <= earlier.header.seconds) {
            console_.warn(fmt::format(
                "--time is the total over all runs, and this render has had {} already; --time +TIME adds to that",
                format_duration(earlier.header.seconds)));
        }
        const auto strata = earlier.header.fingerprint.find("sampler's strata");
        if (strata != earlier.header.fingerprint.end() && job_.budget.samples &&
            strata->second != std::to_string(*job_.budget.samples)) {
            console_.note(fmt::format("the jittered grid keeps its {0} cells, as under --sampler stratified:strata={0}",
                                      strata->second));
        }
        return true;
    }

    Checkpoint starting_point(const LoadedScene& loaded, std::optional<Checkpoint> earlier) const {
        CheckpointHeader header{record_job(job_), loaded.fingerprint(), build_identity(), processor_name()};
        header.fingerprint[shard_part] = job_.shard.text();
        const FilmLayout& layout = loaded.scene().camera().film().layout();
        if (!earlier) return {header, empty_film(loaded.scene(), loaded.integrator())};

        CheckpointHeader& before = earlier->header;
        const std::vector<std::string> rebuilt =
            accept_rebuilt_plugins(before.fingerprint, header.fingerprint, job_.accepts_changed_plugins);
        blame({job_.checkpoint.string()},
              job_.keeps_finished_images ? "it cannot be resumed, and only --overwrite starts the frames afresh"
                                         : "it cannot be resumed",
              [&] {
                  require_same_scene(before, loaded);
                  if (before.fingerprint.at(shard_part) != job_.shard.text())
                      throw InputError("it is of --shard " + before.fingerprint.at(shard_part));
              });
        if (earlier->film.layout != layout)
            throw InputError({job_.checkpoint.string()}, "its picture has another size");
        for (const std::string& warning : rebuilt) console_.warn(warning);
        const std::string consequence = ", so the last bits of the result may differ from an unbroken render's";
        if (before.build != header.build)
            console_.warn("the checkpoint is from another build (" + before.build + ")" + consequence);
        if (before.build != header.build && job_.scene.revision == 0) console_.warn(std::string(first_release_warning));
        if (job_.scene.revision < 2) warn_of_corrected_curves(loaded.description(), console_.diagnostics());
        if (before.processor != header.processor) {
            console_.warn("the checkpoint is from another processor (" + before.processor + ")" + consequence);
        }
        const double samples = earlier->film.mean_samples();
        if (job_.budget.samples && std::ranges::max(earlier->film.tiles, {}, &FilmState::Tile::samples).samples >
                                       job_.shard.share_of(*job_.budget.samples)) {
            console_.warn(
                fmt::format("the checkpoint has more than the {} samples a pixel asked for, and keeps them all",
                            *job_.budget.samples));
        }
        console_.note(fmt::format("resuming {} at {:.1f} spp", job_.checkpoint.string(), samples));
        header.seconds = before.seconds;
        header.rays = before.rays;
        return {header, std::move(earlier->film)};
    }

    /// The advice takes up to a second of the render's time, so only a render of some minutes gets it.
    void advise(const LoadedScene& loaded, const Progress& progress) {
        if (progress.seconds_left.value_or(0) < 120 || job_.shard.count > 1) return;
        double gain = 0;
        with_threads(job_.threads,
                     [&] { gain = guiding::gain_over(loaded.integrator(), loaded.scene(), signals::stop_requested); });
        if (gain > 1.5)
            console_.note(fmt::format(
                "by a short trial, --integrator guided would reach the same noise about {:.2g} times as soon", gain));
    }

    void watch_over(const LoadedScene& loaded, RunningRender& render, std::optional<WatchServer>& page,
                    bool may_advise) {
        Stopwatch since_save;
        // Of the last two saves. One that stalled must not put off the next for hours.
        std::array<double, 2> costs{0, unbounded};
        bool has_reported_invalid = false;
        while (!render.wait(20ms)) {
            if (signals::stop_requested()) render.stop();
            if (page) page->sample_progress();
            if (const Progress progress = may_advise ? render.progress() : Progress{};
                progress.seconds > 3 && progress.seconds_left) {
                advise(loaded, progress);
                may_advise = false;
            }
            if (console_.wants_progress()) {
                const Progress progress = render.progress();
                console_.show_progress(progress.share(), progress.text());
            }
            const double interval =
                job_.checkpoint_every.value_or(default_checkpoint_interval(std::min(costs[0], costs[1])));
            if (signals::stop_requested() || (!signals::take_save_request() && since_save.seconds() < interval))
                continue;

            const Stopwatch saving;
            if (saver_.save_meanwhile(render) && page) page->note_checkpoint();
            costs = {saving.seconds(), costs[0] > 0 ? costs[0] : unbounded};
            since_save = {};
            // A run that is killed never makes its report.
            if (!has_reported_invalid) has_reported_invalid = report_invalid_samples(job_, render, console_);
        }
    }

    RenderJob job_;
    Console& console_;
    Diagnostics diagnostics_;
    Outputs outputs_;
    std::map<fs::path, FollowedFolder> folders_;
    std::unique_ptr<CheckpointStore> store_;
    std::string earlier_tone_map_;
    bool replaces_long_render_ = false;
    Saver saver_{job_, store_.get(), outputs_, console_};
};

}  // namespace

void RenderJob::gather_bands() {
    if (const std::string layers = output.layers(); !layers.empty())
        scene.layers += (scene.layers.empty() ? "" : ",") + layers;
    const std::string wanted = output.bands();
    if (wanted.empty()) return;
    if (!scene.bands.empty() && scene.bands != wanted)
        throw InputError({"--aov"}, "the render gathers the bands " + scene.bands + ", and can have no others");
    scene.bands = wanted;
}

Outcome run_job(const RenderJob& job, Console& console) {
    const FileGuard guard;
    note_input(job.scene.file);
    for (RenderJob& one : job.frames.empty() ? jobs_for_named_images(job) : sequence::jobs_for_frames(job, console)) {
        if (JobRunner(std::move(one), console).run() == Outcome::stopped) return Outcome::stopped;
    }
    return Outcome::finished;
}

}  // namespace nacre
