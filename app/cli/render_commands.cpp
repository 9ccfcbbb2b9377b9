#include "app/cli/commands.h"
#include "app/job/resume.h"
#include "app/job/signals.h"

namespace nacre::cli {
namespace {

struct RenderArguments {
    RenderJob job;
    std::string shard;
    bool quiet = false;
};

void add_run_options(CLI::App& command, RenderArguments& arguments) {
    RenderJob& job = arguments.job;
    add_job_options(command, job);
    command.add_option("--stats", job.stats, "writes times and counts as JSON")->type_name("FILE");
    command
        .add_option_function<int>(
            "--watch", [&job](int port) { job.watch_port = port; },
            "serves a live page on loopback, on this port or any free one")
        ->expected(0, 1)
        ->default_str("0")
        ->check(CLI::Range(0, 65535))
        ->type_name("[PORT]");
    command.add_flag("--accept-changed-plugins", job.accepts_changed_plugins,
                     "resumes although a plugin has been built again; it must give the same light");
    command.add_flag("-q,--quiet", arguments.quiet, "shows only warnings and errors");
}

void run(const RenderJob& job, Console& console) {
    if (run_job(job, console) == Outcome::stopped) throw Exit{signals::stopped_status};
}

void add_render(CLI::App& app) {
    const auto arguments = std::make_shared<RenderArguments>();
    RenderJob& job = arguments->job;
    CLI::App& command = *app.add_subcommand("render", "Renders a scene");
    command.footer("Example: nacre render scenes/cornell.xml --time 10s -o cornell.png");
    add_scene_options(command, job.scene);
    add_run_options(command, *arguments);
    const std::string group = "Checkpoints";
    auto* file =
        command.add_option("--checkpoint", job.checkpoint, "by default NAME.checkpoint.exr, beside the output");
    auto* resume = command.add_flag_callback(
        "--resume", [&job] { job.start = RenderJob::Start::resume; }, "goes on from the checkpoint, if there is one");
    file->type_name("FILE")->group(group);
    resume->group(group);
    command
        .add_flag_callback(
            "--overwrite", [&job] { job.start = RenderJob::Start::overwrite; },
            "replaces an unfinished render's checkpoint")
        ->excludes(resume)
        ->group(group);
    command.add_flag_callback(
               "--no-checkpoint", [&job] { job.keeps_checkpoint = false; }, "keeps none")
        ->excludes(resume, file)
        ->group(group);
    command.add_option("--shard", arguments->shard, "renders one machine's share of the samples; K counts from 0")
        ->type_name("K/N");
    command.callback([arguments] {
        signals::install();
        if (!arguments->shard.empty())
            arguments->job.shard = blame({"--shard"}, "", [&] { return Shard::parse(arguments->shard); });
        Console console(arguments->quiet);
        run(arguments->job, console);
    });
}

void add_resume(CLI::App& app) {
    const auto arguments = std::make_shared<RenderArguments>();
    CLI::App& command = *app.add_subcommand("resume", "Goes on from a checkpoint, or takes a finished render further");
    command.footer("Example: nacre resume cornell.checkpoint.exr --spp 4096");
    command.add_option("checkpoint", arguments->job.checkpoint)->type_name("FILE")->required();
    add_moved_scene_option(command, arguments->job.scene.file);
    add_run_options(command, *arguments);
    command.callback([arguments] {
        signals::install();
        Console console(arguments->quiet);
        run(resumed_job(arguments->job), console);
    });
}

}  // namespace

void add_render_commands(CLI::App& app) {
    add_render(app);
    add_resume(app);
}

}  // namespace nacre::cli
