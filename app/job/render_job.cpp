#include "app/job/render_job.h"

#include <fmt/format.h>

#include "app/job/job_record.h"
#include "app/job/job_report.h"
#include "app/job/outputs.h"
#include "app/job/running_render.h"
#include "app/job/signals.h"
#include "app/plugins.h"
#include "app/version.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

RenderJob with_file_names(RenderJob job) {
    const std::string shard =
        job.shard.count > 1 ? fmt::format(".shard-{}-of-{}", job.shard.index, job.shard.count) : "";
    const bool has_output = !job.output.files.empty();
    const fs::path stem = has_output ? fs::path(job.output.files[0]).replace_extension() : job.scene.file.stem();
    if (!has_output) job.output.files.emplace_back(stem.string() + shard + ".exr");
    if (job.checkpoint.empty()) job.checkpoint = stem.string() + shard + ".checkpoint.exr";
    for (const fs::path& file : job.output.files) {
        if (fs::weakly_canonical(fs::absolute(file)) == fs::weakly_canonical(fs::absolute(job.checkpoint))) {
            throw InputError({file.string()}, "an output cannot be the checkpoint too");
        }
    }
    return job;
}

/// A save that gives way to the last one.
class Superseded : public std::exception {};

class JobRunner {
public:
    JobRunner(RenderJob job, Console& console)
        : job_(with_file_names(std::move(job))),
          console_(console),
          diagnostics_(console.warnings(), job_.strict),
          outputs_(job_.output) {
        if (!job_.stats.empty()) require_writable(job_.stats);
        if (job_.keeps_checkpoint) store_ = std::make_unique<CheckpointStore>(job_.checkpoint);
    }

    Outcome run() {
        std::optional<Checkpoint> earlier = find_earlier_work();
        job_.scene.strata =
            earlier ? restore_job(earlier->header.job, job_.checkpoint).scene.strata : job_.budget.samples.value_or(0);
        const Stopwatch loading;
        std::unique_ptr<LoadedScene> loaded;
        const int threads =
            with_threads(job_.threads, [&] { loaded = std::make_unique<LoadedScene>(job_.scene, diagnostics_); });
        const double load_seconds = loading.seconds();
        job_.scene.plugins.clear();
        for (const auto& [label, plugin] : plugins_used_by(loaded->description()))
            job_.scene.plugins.push_back(plugin.file);
        if (job_.budget.is_unlimited())
            job_.budget.samples = loaded->scene().camera().sampler().settings().sample_count;
        Checkpoint start = starting_point(*loaded, std::move(earlier));
        with_threads(job_.threads, [&] { outputs_.prepare(*loaded); });

        const signals::UnsavedWork guard;
        RunningRender render(loaded->scene(), loaded->integrator(), job_.shard, std::move(start), job_.budget,
                             job_.threads);
        watch_over(render);
        save_last(render);
        report_render(job_, render, {load_seconds, threads}, console_);
        return render.header().finished ? Outcome::finished : Outcome::stopped;
    }

private:
    std::optional<Checkpoint> find_earlier_work() {
        if (!store_ || job_.start == RenderJob::Start::overwrite) return std::nullopt;
        if (job_.start == RenderJob::Start::resume) return store_->resume(console_.warnings());
        try {
            const auto found = find_checkpoint(job_.checkpoint, console_.warnings());
            if (!found || found->checkpoint.header.finished) return std::nullopt;
            throw InputError({job_.checkpoint.string()},
                             fmt::format("it holds an unfinished render, with {:.1f} samples a pixel",
                                         found->checkpoint.film.mean_samples()));
        } catch (const InputError& error) {
            throw InputError(
                fmt::format("{}. Give --resume to go on from it, --overwrite to replace it, or another --checkpoint",
                            error.what()));
        }
    }

    Checkpoint starting_point(const LoadedScene& loaded, std::optional<Checkpoint> earlier) const {
        CheckpointHeader header{record_job(job_), loaded.fingerprint(), build_identity(), processor_name()};
        header.fingerprint["--shard"] = job_.shard.text();
        const FilmLayout& layout = loaded.scene().camera().film().layout();
        if (!earlier) return {header, FilmState(layout)};

        const CheckpointHeader& before = earlier->header;
        if (const auto change = describe_change(before.fingerprint, header.fingerprint)) {
            throw InputError({job_.checkpoint.string()}, "it cannot be resumed, since " + *change);
        }
        if (earlier->film.layout != layout)
            throw InputError({job_.checkpoint.string()}, "its picture has another size");
        const std::string consequence = ", so the last bits of the result may differ from an unbroken render's";
        if (before.build != header.build)
            console_.warn("the checkpoint is from another build (" + before.build + ")" + consequence);
        if (before.processor != header.processor) {
            console_.warn("the checkpoint is from another processor (" + before.processor + ")" + consequence);
        }
        const double samples = earlier->film.mean_samples();
        if (job_.budget.samples && samples > job_.shard.share_of(*job_.budget.samples)) {
            console_.warn(
                fmt::format("the checkpoint has more than the {} samples a pixel asked for, and keeps them all",
                            *job_.budget.samples));
        }
        console_.note(fmt::format("resuming {} at {:.1f} spp", job_.checkpoint.string(), samples));
        header.seconds = before.seconds;
        header.rays = before.rays;
        return {header, std::move(earlier->film)};
    }

    void watch_over(RunningRender& render) {
        Stopwatch since_save;
        double cost = 0;
        while (!render.wait(20ms)) {
            if (signals::stop_requested()) render.stop();
            if (console_.wants_progress()) {
                const Progress progress = render.progress();
                console_.show_progress(progress.share(), progress.text());
            }
            const double interval = job_.checkpoint_every.value_or(std::max(60.0, 100 * cost));
            if (signals::stop_requested() || (!signals::take_save_request() && since_save.seconds() < interval))
                continue;
            const Stopwatch saving;
            save_meanwhile(render);
            cost = saving.seconds();
            since_save = {};
        }
    }

    /// No failure here may end the render.
    void save_meanwhile(const RunningRender& render) {
        const auto give_way = [] {
            if (signals::stop_requested()) throw Superseded();
        };
        try {
            const CheckpointHeader header = render.header();
            const FilmState film = render.film().snapshot();
            if (store_) store_->save(header, film, give_way);
            give_way();
            outputs_.write(film, describe_render(job_, header.fingerprint, film, header.seconds), false);
        } catch (const Superseded&) {
            return;
        } catch (const std::exception& error) {
            console_.warn(
                fmt::format("{}; the last good save is kept, and the render goes on and will try again", error.what()));
        }
    }

    void save_last(const RunningRender& render) {
        const CheckpointHeader header = render.header();
        const FilmState& film = render.film().at_rest();
        const auto save = [&] {
            if (store_) store_->save(header, film);
        };
        const auto write = [&] {
            outputs_.write(film, describe_render(job_, header.fingerprint, film, header.seconds), header.finished);
        };
        std::exception_ptr failure;
        for (const std::function<void()>& step : {std::function<void()>(save), std::function<void()>(write)}) {
            try {
                step();
            } catch (const OutputError& error) {
                if (failure) console_.warn(error.what());
                if (!failure) failure = std::current_exception();
            }
        }
        if (failure) std::rethrow_exception(failure);
    }

    RenderJob job_;
    Console& console_;
    Diagnostics diagnostics_;
    Outputs outputs_;
    std::unique_ptr<CheckpointStore> store_;
};

}  // namespace

Outcome run_job(RenderJob job, Console& console) { return JobRunner(std::move(job), console).run(); }

}  // namespace nacre
