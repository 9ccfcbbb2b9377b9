// The commands that make new images of a finished one, and need no scene.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/job/outputs.h"
#include "app/job/relight.h"

namespace nacre::cli {
namespace {

using compositing::LayeredImage;

struct Arguments {
    std::filesystem::path input;
    OutputOptions output;
    std::vector<std::string> scales;
};

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("image", arguments.input, "an EXR, or a checkpoint")->type_name("FILE")->required();
    add_file_options(command, arguments.output);
    command.get_option("--output")->required();
    add_plugin_option(command);
    return command;
}

void write(LayeredImage image, const Arguments& arguments) {
    if (arguments.output.denoise && image.is_biased_by(compositing::denoising_bias))
        throw InputError({arguments.input.string()},
                         "it is denoised already; its checkpoint has the picture as it was rendered");
    if (arguments.output.denoise && image.find("albedo") == nullptr) {
        Console().warn(
            arguments.input.string() +
            " has no albedo and normal layers, so fine detail will blur. Those are in "
            "the checkpoint of a finished render of 256 samples a pixel or more, and come with --aov albedo,normal");
    }
    if (image.alpha() == nullptr && image.metadata.contains("nacre:spp") && has_alpha(arguments.input))
        Console().warn("the alpha of an 8-bit image is left out; start from the render's EXR or checkpoint");
    Outputs outputs(arguments.output);
    if (image.metadata.contains("nacre:tonemap")) outputs.suggest_tone_map(image.metadata.at("nacre:tonemap"));
    outputs.write(std::move(image), true);
}

void add_tonemap(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = add_command(app, "tonemap", "Turns a linear image into one of 8 bits", *arguments);
    command.footer("Example: nacre tonemap cornell.exr -o cornell.png --tonemap agx");
    for (const char* of_exr : {"--half", "--compression"}) command.remove_option(command.get_option(of_exr));
    command.get_option("--output")->description(".png, .jpg or .ppm");
    command.callback([arguments] {
        for (const std::filesystem::path& file : arguments->output.files) {
            if (is_linear_format(file))
                throw InputError({file.string()}, "a tone-mapped image is a .png, .jpg or .ppm");
        }
        LayeredImage image = compositing::read_layered_image(arguments->input);
        // Another program's channel A need not be coverage.
        if (!image.metadata.contains("nacre:spp")) image.layers.clear();
        write(std::move(image), *arguments);
    });
}

void add_denoise(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    arguments->output.denoise = true;
    CLI::App& command = add_command(app, "denoise", "Denoises a render from its own files; biased", *arguments);
    command.footer("Example: nacre denoise cornell.checkpoint.exr -o clean.png");
    command.callback([arguments] { write(compositing::read_layered_image(arguments->input), *arguments); });
}

void add_relight(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        add_command(app, "relight", "Scales and tints the lights of a render that has --aov lights", *arguments);
    command.footer("Example: nacre relight ball.exr --scale key=0.5 --scale rim=2,1,0.5 -o relit.png");
    command.add_option("--scale", arguments->scales, "a light layer's factor, or its R,G,B; may be repeated")
        ->type_name("NAME=FACTOR")
        ->allow_extra_args(false);
    command.add_flag("--denoise", arguments->output.denoise, "the relit picture; biased")->group("Images");
    command.callback([arguments] {
        LayeredImage image = compositing::read_layered_image(arguments->input);
        if (image.is_biased_by(compositing::denoising_bias) && !arguments->output.denoise)
            Console().warn(
                "only the picture was denoised, and not its layers; give --denoise to denoise the relit one");
        const std::vector<std::string> dropped =
            blame({arguments->input.string()}, "", [&] { return relight(image, arguments->scales); });
        if (!dropped.empty())
            Console().warn(fmt::format("these layers cannot be relit, and are left out: {}", fmt::join(dropped, " ")));
        write(std::move(image), *arguments);
    });
}

}  // namespace

void add_image_commands(CLI::App& app) {
    add_tonemap(app);
    add_denoise(app);
    add_relight(app);
}

}  // namespace nacre::cli
