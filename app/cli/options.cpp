// The options that several commands share.
#include "app/cli/commands.h"
#include "app/plugins.h"
#include "core/text/durations.h"
#include "core/text/words.h"

namespace nacre::cli {
namespace {

/// An option whose value `read` takes. Its InputError is put down to the option.
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::function<void(const std::string&)>& read,
                        const std::string& help) {
    return command.add_option_function<std::string>(
        name, [=](const std::string& text) { blame({name}, "", [&] { read(text); }); }, help);
}

CLI::Option* add_duration(CLI::App& command, const std::string& name, std::optional<double>& seconds,
                          const std::string& help) {
    return add_parsed(
               command, name, [&seconds](const std::string& text) { seconds = parse_duration(text); }, help)
        ->type_name("TIME");
}

/// Images and checkpoints record their tone map, and must find its file from any folder.
std::string with_absolute_config(std::string spec) {
    constexpr std::string_view key = ":config=";
    if (const size_t place = spec.find(key); place != std::string::npos && spec[place + key.size()] != '/')
        spec.insert(place + key.size(), (std::filesystem::current_path() / "").string());
    return spec;
}

void add_budget_options(CLI::App& command, Budget& budget) {
    const std::string group = "When to stop (at the first one reached; with none, at the scene's sample count)";
    const auto read_noise = [&budget](const std::string& text) {
        const double noise = parse_number(text);
        if (noise <= 0) throw InputError("'" + text + "' should be above 0, as in 0.01");
        budget.noise = noise;
    };
    add_fixed_budget_options(command, budget, group);
    add_parsed(command, "--noise", read_noise, "a relative error, such as 0.01; slightly biased")
        ->type_name("X")
        ->group(group);
}

}  // namespace

void add_fixed_budget_options(CLI::App& command, Budget& budget, const std::string& group) {
    const auto read_samples = [&budget](const std::string& text) {
        const double count = parse_number(text);
        if (count < 1 || count > 2e9 || count != std::floor(count))
            throw InputError("'" + text + "' should be a whole number from 1 to 2e9");
        budget.samples = static_cast<uint32_t>(count);
    };
    add_parsed(command, "--spp", read_samples, "samples a pixel")->type_name("N")->group(group);
    add_duration(command, "--time", budget.seconds, "such as 90s, 10m or 8h")->group(group);
}

void add_threads_option(CLI::App& command, int& threads) {
    command.add_option("--threads", threads, "by default one for each core")
        ->check(CLI::Range(0, 4096))
        ->type_name("N");
}

void add_plugin_option(CLI::App& command, std::vector<std::filesystem::path>* files) {
    const auto load = [files](const std::vector<std::string>& names) {
        for (const std::string& name : names) load_plugin(name);
        if (files != nullptr) files->assign(names.begin(), names.end());
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--plugin", load, "loads an outside plugin, as NACRE_PLUGIN_PATH does; may be repeated")
        ->type_name("FILE.so")
        ->allow_extra_args(false);
}

void add_scene_file(CLI::App& command, SceneOptions& scene) {
    command
        .add_option("file", scene.file,
                    "a scene of Mitsuba's, pbrt's or a course's, a glTF model, or an OBJ or PLY mesh")
        ->type_name("FILE")
        ->required();
    command
        .add_option("--format", scene.format,
                    "mitsuba, gltf, pbrt, pbrt-v3, pbrt-v4, metu, ceng477, brown or utah; all but ceng477 are told "
                    "from the content")
        ->type_name("NAME");
    command
        .add_option("--environment", scene.environment,
                    "an image of latitude and longitude, with +y up, that replaces the scene's sky")
        ->type_name("FILE");
    add_define_option(command, scene);
    command.add_flag("--lenient", scene.lenient,
                     "leaves out an unknown parameter, element or integrator, with a warning");
}

void add_define_option(CLI::App& command, SceneOptions& scene) {
    command.add_option("-D", scene.defines, "one of the scene's <default>s")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
}

void add_tone_map_option(CLI::App& command, std::string& tone_map) {
    command.add_option("--tonemap", tone_map, "for 8-bit images: srgb, agx, aces, reinhard, ocio, clamp or heat")
        ->transform(with_absolute_config)
        ->type_name("NAME[:KEY=VALUE...]")
        ->group("Images");
}

void add_scene_options(CLI::App& command, SceneOptions& scene) {
    add_scene_file(command, scene);
    add_scene_edits(command, scene);
}

void add_scene_edits(CLI::App& command, SceneOptions& scene) {
    const auto add = [&](const std::string& name, auto& field, const std::string& type, const std::string& help) {
        command.add_option(name, field, help)->type_name(type)->allow_extra_args(false)->group("Changes to the scene");
    };
    add("--integrator", scene.integrator, "NAME[:KEY=VALUE...]",
        "mis, guided, bdpt, vcm, sppm, nee, naive, whitted, normals, albedo, depth, ao, bvh or cost");
    add("--size", scene.size, "WxH", "keeps the field of view");
    add("--crop", scene.crop, "X,Y,W,H", "renders only these pixels");
    add("--camera", scene.camera, "ID", "a sensor's id, or its position from 0");
    add("--max-depth", scene.max_depth, "N", "path segments: 1 shows emitters, 2 is direct light, -1 no limit");
    add("--sampler", scene.sampler, "NAME", "sobol, stratified or independent");
    add("--seed", scene.seed, "N", "picks one of many independent renders");
    add("--bvh", scene.bvh, "KIND",
        "quality and fast, which are alike, or compact; by default the scene's size decides");

    add("--set", scene.sets, "ID.PARAM=VALUE", "any parameter of a node that has an id");
    const auto add_colour = [&](const std::string& name, bool is_spectral, const std::string& help) {
        return command.add_flag_callback(
                          name, [&scene, is_spectral] { scene.spectral = is_spectral; }, help)
            ->group("Changes to the scene");
    };
    add_colour("--spectral", true, "traces wavelengths, for dispersion and true spectra")
        ->excludes(add_colour("--rgb", false, "traces RGB, even if the scene is spectral"));
    add("--bands", scene.bands, "N[:FROM-TO]", "gathers N bands of the spectrum too, as --aov bands:N does");
    // A shard gets the layers of --aov through this, since it writes none of the images.
    command.add_option("--layers", scene.layers)->group("");
    add("--clamp", scene.clamp, "X", "hides fireflies: no path adds more than this to a channel; biased");
    command.add_flag("--alpha", scene.alpha, "adds coverage, and hides the sky from the camera")
        ->group("Changes to the scene");
    command
        .add_flag("--repair-normals", scene.repair_normals,
                  "hides black rims and jagged shadow edges on coarse meshes and under normal maps; biased")
        ->group("Changes to the scene");
}

void add_moved_scene_option(CLI::App& command, std::filesystem::path& scene) {
    command.add_option("--scene", scene, "where a checkpoint's scene is now, if it has moved away")->type_name("FILE");
}

void add_frames_option(CLI::App& command, std::string& frames) {
    command
        .add_option("--frames", frames,
                    "a sequence, over the scene's <default> 'frame'; #### in an output's name is the number")
        ->type_name("A..B[:STEP]")
        ->group("Images");
}

void add_file_options(CLI::App& command, OutputOptions& output) {
    const std::string group = "Images";
    command
        .add_option("-o,--output", output.files, ".exr is linear; .png, .jpg and .ppm are tone-mapped; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->group(group);
    add_tone_map_option(command, output.tone_map);
    command.add_flag("--half", output.half, "stores an EXR's colours in half floats")->group(group);
    command
        .add_option("--compression", output.compression,
                    "of an EXR: none, rle, zips, zip or piz; or the lossy pxr24, dwaa or dwab")
        ->type_name("NAME")
        ->group(group);
}

void add_output_options(CLI::App& command, OutputOptions& output) {
    const std::string group = "Images";
    add_file_options(command, output);
    command
        .add_option(
            "--aov", output.aovs,
            "any of albedo,normal,depth,variance,samples,lights,object,material, and with --spectral bands:N[:FROM-TO]")
        ->type_name("LIST")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->group(group);
    command.add_flag("--denoise", output.denoise, "the finished images, never the checkpoint; biased")->group(group);
}

void add_job_options(CLI::App& command, RenderJob& job) {
    add_budget_options(command, job.budget);
    command.get_option("--time")
        ->description("such as 90s, 10m or 8h, counted across resumes; +2h adds to what the render has had")
        ->each([&job](const std::string& text) { job.adds_time = trim(text).starts_with('+'); });
    add_output_options(command, job.output);
    add_plugin_option(command, &job.scene.plugins);
    add_duration(command, "--checkpoint-every", job.checkpoint_every, "by default 60s, or 100 times a save's cost")
        ->group("Checkpoints");
    add_threads_option(command, job.threads);
    command.add_flag("--strict", job.strict, "makes a warning about the scene an error");
}

}  // namespace nacre::cli
