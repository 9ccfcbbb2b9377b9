#include "app/cli/commands.h"
#include "app/job/resume.h"
#include "app/job/signals.h"

namespace nacre::cli {
namespace {

void add_run_options(CLI::App& command, RenderJob& job) {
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
}

void run_when_parsed(CLI::App& command, const std::function<RenderJob()>& job) {
    const CLI::Option* quiet = command.add_flag("-q,--quiet")->description("shows only warnings and errors");
    command.callback([quiet, job] {
        signals::install();
        Console console(quiet->as<bool>());
        if (run_job(job(), console) == Outcome::stopped) throw Exit{signals::stopped_status};
    });
}

void add_render(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("render", "Renders a scene");
    command.footer("Example: nacre render scenes/cornell.xml --time 10s -o cornell.png");
    run_when_parsed(command, add_render_options(command));
}

void add_resume(CLI::App& app) {
    const auto changes = std::make_shared<RenderJob>();
    CLI::App& command = *app.add_subcommand("resume", "Goes on from a checkpoint, or takes a finished render further");
    command.footer("Example: nacre resume cornell.checkpoint.exr --spp 4096");
    command.add_option("checkpoint", changes->checkpoint)->type_name("FILE")->required();
    add_moved_scene_option(command, changes->scene.file);
    add_run_options(command, *changes);
    run_when_parsed(command, [changes] { return resumed_job(*changes); });
}

}  // namespace

std::function<RenderJob()> add_render_options(CLI::App& command) {
    const auto parsed = std::make_shared<RenderJob>();
    RenderJob& job = *parsed;
    add_scene_options(command, job.scene);
    add_run_options(command, job);
    add_frames_option(command, job.frames);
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
    const auto read_shard = [&job](const std::string& text) {
        if (!text.empty()) job.shard = blame({"--shard"}, "", [&] { return Shard::parse(text); });
    };
    command
        .add_option_function<std::string>(
            "--shard", read_shard, "renders one machine's share of the samples, or of the frames; K counts from 0")
        ->type_name("K/N");
    return [parsed] { return *parsed; };
}

void add_render_commands(CLI::App& app) {
    add_render(app);
    add_resume(app);
}

}  // namespace nacre::cli
