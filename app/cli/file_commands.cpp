#include "app/cli/commands.h"
#include "app/job/loaded_scene.h"
#include "io/mitsuba/writer.h"
#include "io/named_files.h"

namespace nacre::cli {
namespace {

void add_convert(CLI::App& app) {
    struct Arguments {
        SceneOptions scene;
        std::filesystem::path output;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("convert", "Writes a scene of any format as native XML");
    command.footer("Example: nacre convert bunny.json -o bunny.xml");
    add_scene_file(command, arguments->scene);
    command
        .add_option("-o,--output", arguments->output,
                    "refers to the scene's files where they are; what the scene itself held goes to FILE.arrays")
        ->type_name("FILE")
        ->required();
    add_plugin_option(command);
    command.callback([arguments] {
        Console console;
        const SceneDescription scene = read_description(arguments->scene, console.diagnostics());
        note_named_files(scene);
        mitsuba::write_scene(scene, arguments->output);
    });
}

}  // namespace

void add_file_commands(CLI::App& app) { add_convert(app); }

}  // namespace nacre::cli
