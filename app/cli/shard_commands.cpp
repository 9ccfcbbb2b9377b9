#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/job/merge.h"
#include "app/job/running_render.h"
#include "app/job/sequence.h"
#include "app/job/slurm.h"

namespace nacre::cli {
namespace {

void add_merge(CLI::App& app) {
    const auto job = std::make_shared<MergeJob>();
    CLI::App& command = *app.add_subcommand("merge", "Sums the shards of a render");
    command.footer("Example: nacre merge cornell.shard-*.checkpoint.exr -o cornell.exr");
    command.add_option("checkpoints", job->checkpoints, "one for each shard")->type_name("FILE")->required();
    add_output_options(command, job->output);
    command.get_option("--output")->required();
    add_moved_scene_option(command, job->scene);
    add_plugin_option(command);
    command.add_flag("--strict", job->strict, "makes a missing or unfinished shard an error");
    command.add_flag("--accept-changed-plugins", job->accepts_changed_plugins,
                     "merges shards of different builds of a plugin; they must give the same light");
    const CLI::Option* quiet = command.add_flag("-q,--quiet")->description("shows only warnings and errors");
    const auto threads = std::make_shared<int>();
    add_threads_option(command, *threads);
    command.callback([job, quiet, threads] {
        Console console(quiet->count() > 0);
        with_threads(*threads, [&] { merge_shards(*job, console); });
    });
}

void add_submit(CLI::App& app) {
    const auto submission = std::make_shared<Submission>();
    RenderJob& job = submission->job;
    CLI::App& command = *app.add_subcommand("submit", "Renders on Slurm, as a job array and a job that merges it");
    command.footer("Example: nacre submit scene.xml --shards 16 --spp 65536 -o out.exr -- -c 32");
    add_scene_options(command, job.scene);
    command.add_option("sbatch", submission->sbatch_options, "after --, options for both jobs")->type_name("OPTION");
    const CLI::Option* shards = command
                                    .add_option("--shards", submission->shards,
                                                "the size of the array; with --frames, by default one task a frame")
                                    ->check(CLI::Range(1, 65536))
                                    ->type_name("N");
    add_frames_option(command, job.frames);
    add_job_options(command, job);
    const CLI::Option* dry_run = command.add_flag("--dry-run")->description("prints the scripts, and files nothing");
    command.callback([submission, shards, dry_run] {
        const std::string& frames = submission->job.frames;
        if (shards->count() == 0 && frames.empty()) throw InputError("--shards is required, unless --frames is given");
        if (shards->count() == 0) submission->shards = static_cast<uint32_t>(sequence::parse_frames(frames).size());
        const std::vector<std::string>& options = submission->sbatch_options;
        if (!options.empty() && !options[0].starts_with('-'))
            throw InputError({options[0]}, "it is neither an option nor the one scene");
        Console console;
        submission->program = std::filesystem::read_symlink("/proc/self/exe");
        const BatchScripts scripts = write_scripts(*submission, console);
        if (dry_run->count() > 0) return fmt::print("{}\n{}", scripts.render, scripts.merge);
        const auto [render, merge] = file_jobs(scripts, options);
        fmt::print("render {}\n", render);
        if (!merge.empty()) fmt::print("merge {}\n", merge);
    });
}

}  // namespace

void add_shard_commands(CLI::App& app) {
    add_merge(app);
    add_submit(app);
}

}  // namespace nacre::cli
