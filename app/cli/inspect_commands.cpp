#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/inspect/info.h"
#include "app/inspect/probe.h"
#include "app/job/resume.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre::cli {
namespace {

struct Arguments {
    SceneOptions scene;
    std::filesystem::path moved_scene;
    ProbeRequest request;
    bool as_json = false;
};

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand(name, help);
    add_scene_options(command, arguments.scene);
    command.get_option("file")->description("a scene, or a checkpoint");
    add_plugin_option(command);
    command.add_flag("--json", arguments.as_json, "prints JSON");
    return command;
}

void add_info(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = add_command(app, "info", "Prints the facts of a scene or a checkpoint", *arguments);
    command.footer("Example: nacre info cornell.checkpoint.exr --json");
    command.callback([arguments] {
        Console console;
        fmt::print("{}", file_info(arguments->scene, arguments->as_json, console));
    });
}

void add_probe(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    ProbeRequest& request = arguments->request;
    CLI::App& command = add_command(app, "probe", "Prints the paths behind a pixel, vertex by vertex", *arguments);
    command.footer("Example: nacre probe scenes/cornell.xml 100 200 --sample 17");
    command.add_option("x", request.x, "from the left of the whole picture")->required();
    command.add_option("y", request.y, "from its top")->required();
    const CLI::Option* one =
        command.add_option("--sample", request.first_sample, "replays the sample with this index")->type_name("N");
    const CLI::Option* count =
        command.add_option("--samples", request.samples, "how many to show; 4, or 1 with --sample")
            ->check(CLI::Range(1, 65536))
            ->type_name("N");
    add_moved_scene_option(command, arguments->moved_scene);
    command.add_option("--spp", arguments->scene.strata, "the render's, which sets a stratified sampler's grid")
        ->type_name("N");
    command.callback([arguments, one, count] {
        if (one->count() > 0 && count->count() == 0) arguments->request.samples = 1;
        Console console;

        const SceneOptions& scene = arguments->scene;
        std::unique_ptr<LoadedScene> loaded;
        if (names_checkpoint(scene)) {
            Checkpoint stored = require_checkpoint(scene.file, console.warnings());
            loaded = load_scene_of(stored.header, scene.file, arguments->moved_scene, console);
            arguments->request.shards = restore_job(stored.header.job, scene.file).shard.count;
            arguments->request.learned = std::move(stored.film.learned);
        } else {
            loaded = std::make_unique<LoadedScene>(scene, console.diagnostics());
        }
        fmt::print("{}", (arguments->as_json ? probe_json : probe_text)(*loaded, arguments->request));
    });
}

}  // namespace

void add_inspect_commands(CLI::App& app) {
    add_info(app);
    add_probe(app);
}

}  // namespace nacre::cli
