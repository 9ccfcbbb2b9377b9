#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/compare/comparison.h"
#include "app/job/signals.h"
#include "io/image/image_files.h"

namespace nacre::cli {
namespace {

/// If so, that comes before the --max-depth of the whole comparison.
bool sets_depth(const std::string& integrator) { return integrator.find(":max_depth") != std::string::npos; }

/// Reads 'LABEL=OPTIONS'. The options add to those of the command.
Comparison::Variant variant_from(const std::string& text, const SceneOptions& base) {
    const SourcePosition where{"--variant '" + text + "'"};
    const auto [label, options] = split_assignment(text, where);
    if (label.starts_with("--"))
        throw InputError(where, "it should be LABEL=OPTIONS, as in 'random=--sampler independent'");
    Comparison::Variant variant{label, base};
    SceneOptions& scene = variant.scene;
    scene.defines.clear();
    scene.sets.clear();
    scene.max_depth.clear();
    CLI::App parser;
    parser.set_help_flag();
    add_define_option(parser, scene);
    add_scene_edits(parser, scene);
    try {
        parser.parse(options);
    } catch (const CLI::ParseError& error) {
        throw InputError(where, error.what());
    }
    if (scene.max_depth.empty() && !sets_depth(scene.integrator)) scene.max_depth = base.max_depth;
    scene.defines.insert(scene.defines.begin(), base.defines.begin(), base.defines.end());
    scene.sets.insert(scene.sets.begin(), base.sets.begin(), base.sets.end());
    return variant;
}

void add_compare(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("compare", "Races integrators on one scene, and tests each for bias");
    command.footer("Example: nacre compare scenes/veach.xml --integrators mis,nee --time 5s -o veach");
    const std::function<Comparison()> parsed = add_compare_options(command);
    const CLI::Option* quiet = command.add_flag("-q,--quiet")->description("shows only the table, warnings and errors");
    command.callback([parsed, quiet] {
        signals::install();
        const Comparison comparison = parsed();
        Console console(quiet->as<bool>());
        const std::optional<Results> results = compare(comparison, console);
        if (!results) {
            console.announce("stopped and saved; the same command goes on from here");
            throw Exit{signals::stopped_status};
        }
        console.note("wrote " + (comparison.folder / "index.html").string());
        fmt::print("{}", results->table());
    });
}

void add_diff(CLI::App& app) {
    struct Arguments {
        std::filesystem::path image;
        std::filesystem::path reference;
        std::filesystem::path map;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("diff", "Prints the relative MSE, RMSE, mean absolute error and FLIP of an image");
    command.footer("Example: nacre diff caustics/bdpt.exr caustics/reference.exr");
    command.add_option("image", arguments->image)->type_name("FILE")->required();
    command.add_option("reference", arguments->reference)->type_name("FILE")->required();
    command.add_option("-o,--output", arguments->map, "writes FLIP's map")->type_name("FILE");
    command.add_flag("--json", arguments->json, "as JSON");
    command.callback([arguments] {
        const auto [errors, flip] = difference_of(arguments->image, arguments->reference);
        if (!arguments->map.empty()) write_image(arguments->map, flip);
        const std::string_view form =
            arguments->json ? "{{\"relmse\": {:.7g}, \"rmse\": {:.7g}, \"mae\": {:.7g}, \"flip\": {:.7g}}}\n"
                            : "relMSE {:.7g}\nRMSE   {:.7g}\nMAE    {:.7g}\nFLIP   {:.7g}\n";
        fmt::print(fmt::runtime(form), errors.relative_mse, std::sqrt(errors.mse), errors.absolute, mean_value(flip));
    });
}

}  // namespace

std::function<Comparison()> add_compare_options(CLI::App& command) {
    struct Arguments {
        Comparison job{.cache = default_reference_cache()};
        std::vector<std::string> integrators;
        std::vector<std::string> variants;
        std::string reference_integrator = "mis";
    };
    const auto arguments = std::make_shared<Arguments>();
    Comparison& job = arguments->job;
    add_scene_options(command, job.scene);
    command.get_option("--integrator")->description("of each --variant that names none; by default the scene's");
    command.add_option("--integrators", arguments->integrators, "the contestants")
        ->type_name("A,B:KEY=VALUE,...")
        ->allow_extra_args(false);
    command
        .add_option("--variant", arguments->variants, "one more, as in 'random=--sampler independent'; may be repeated")
        ->type_name("'LABEL=OPTIONS'")
        ->allow_extra_args(false);
    add_fixed_budget_options(command, job.budget, "The budget of each run (one of these)");
    command.add_option("--runs", job.runs, "independent runs of each contestant")
        ->check(CLI::Range(2, 1024))
        ->type_name("N")
        ->capture_default_str();
    const std::string group = "The reference";
    auto* file = command.add_option("--reference", job.reference, "an EXR; without it one is rendered")
                     ->type_name("FILE")
                     ->group(group);
    command.add_option("--reference-integrator", arguments->reference_integrator, "renders it")
        ->type_name("NAME[:KEY=VALUE...]")
        ->capture_default_str()
        ->excludes(file)
        ->group(group);
    command.add_option("--reference-factor", job.reference_factor, "each of its 4 runs has this many times the budget")
        ->check(CLI::Range(0.01, 1e6))
        ->type_name("X")
        ->capture_default_str()
        ->excludes(file)
        ->group(group);
    command.add_option("--cache", job.cache, "keeps it; by default ~/.cache/nacre/references")
        ->type_name("DIR")
        ->group(group);
    command.add_option("-o,--output", job.folder, "the same command resumes a comparison that was stopped")
        ->type_name("DIR")
        ->required();
    add_tone_map_option(command, job.tone_map);
    command.add_option("--inset", job.insets, "a part for the strip of insets; may be repeated")
        ->type_name("X,Y,W,H")
        ->allow_extra_args(false)
        ->group("Images");
    add_threads_option(command, job.threads);
    add_plugin_option(command, &job.scene.plugins);
    return [arguments] {
        Comparison comparison = arguments->job;
        for (const std::string& list : arguments->integrators) {
            for (const std::string& spec : split_integrators(list)) {
                SceneOptions& scene =
                    comparison.variants.emplace_back(Comparison::Variant{spec, comparison.scene}).scene;
                scene.integrator = spec;
                if (sets_depth(spec)) scene.max_depth.clear();
            }
        }
        for (const std::string& text : arguments->variants)
            comparison.variants.push_back(variant_from(text, comparison.scene));
        comparison.scene.integrator = arguments->reference_integrator;
        return comparison;
    };
}

void add_compare_commands(CLI::App& app) {
    add_compare(app);
    add_diff(app);
}

}  // namespace nacre::cli
