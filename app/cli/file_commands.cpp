#include "app/cli/commands.h"
#include "app/job/display.h"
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

void add_tonemap(CLI::App& app) {
    struct Arguments {
        std::filesystem::path input;
        std::filesystem::path output;
        std::string tone_map;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("tonemap", "Turns a linear image into one of 8 bits");
    command.footer("Example: nacre tonemap cornell.exr -o cornell.png --tonemap reinhard:key=0.1");
    command.add_option("image", arguments->input, "an EXR, or a checkpoint")->type_name("FILE")->required();
    command.add_option("-o,--output", arguments->output, ".png, .jpg or .ppm")->type_name("FILE")->required();
    add_tone_map_option(command, arguments->tone_map);
    add_plugin_option(command);
    command.callback([arguments] {
        if (is_linear_format(arguments->output))
            throw InputError({arguments->output.string()}, "a tone-mapped image is a .png, .jpg or .ppm");
        if (arguments->tone_map.empty()) arguments->tone_map = read_metadata(arguments->input)["nacre:tonemap"];
        Display(arguments->tone_map).write(arguments->output, decode(read_image(arguments->input)));
    });
}

}  // namespace

void add_file_commands(CLI::App& app) {
    add_convert(app);
    add_tonemap(app);
}

}  // namespace nacre::cli
