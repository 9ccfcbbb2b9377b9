#include <fmt/format.h>

#include "app/bsdf/bake.h"
#include "app/bsdf/check/check.h"
#include "app/bsdf/fit.h"
#include "app/bsdf/report.h"
#include "app/bsdf/scaffold.h"
#include "app/cli/commands.h"
#include "app/plugins.h"
#include "io/file_guard.h"
#include "io/files.h"
#include "io/measured/measured_readers.h"

namespace nacre::cli {
namespace {

void add_new(CLI::App& bsdf) {
    CLI::App& command = *bsdf.add_subcommand("new", "Writes a folder with a plugin that is ready to build");
    command.footer("Example: nacre bsdf new satin");
    const CLI::Option* name = command.add_option("name", "of the folder and of the BSDF")->required();
    add_plugin_option(command);
    command.callback([name] { fmt::print("{}", write_new_plugin(name->as<std::string>())); });
}

void add_check(CLI::App& bsdf) {
    struct Arguments {
        std::vector<std::string> specs;
        bool all = false;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *bsdf.add_subcommand("check", "Tests a BSDF against the laws, over the parameters that are left out");
    command.footer("Example: nacre bsdf check ggx:eta=1.5");
    auto* specs = command.add_option("spec", arguments->specs, spec_help);
    auto* all = command.add_flag("--all", arguments->all, "every model, those of plugins too")->excludes(specs);
    const std::function<CheckOptions()> options = add_check_options(command);
    command.get_option("--setting")->excludes(all);
    command.add_flag("--json", arguments->json, "as JSON");
    add_plugin_option(command);
    command.callback([arguments, options] {
        if (!arguments->all && arguments->specs.empty()) throw InputError("give a BSDF, or --all");
        Console console;
        std::vector<CheckResult> results;
        if (arguments->all) results = check_all_bsdfs(options(), console.diagnostics());
        for (const std::string& spec : arguments->specs)
            results.push_back(check_bsdf(spec, options(), console.diagnostics()));
        if (arguments->json) fmt::print("{}", checks_json(results));
        for (const CheckResult& result : results) fmt::print("{}", arguments->json ? "" : result.text(arguments->all));
        if (!std::ranges::all_of(results, &CheckResult::holds)) throw Exit{1};
    });
}

void add_report(CLI::App& bsdf) {
    CLI::App& command = *bsdf.add_subcommand("report", "Writes a page of plots, checks and rendered balls");
    command.footer("Example: nacre bsdf report ggx ward --sweep alpha=0.02..0.6 -o report");
    const std::function<ReportRequest()> request = add_report_options(command);
    add_plugin_option(command);
    command.callback([request] {
        Console console;
        write_bsdf_report(request(), console);
        fmt::print("{}\n", (request().folder / "index.html").string());
    });
}

void add_fit(CLI::App& bsdf) {
    CLI::App& command = *bsdf.add_subcommand("fit", "Fits a model's parameters to measured data or to another BSDF");
    command.footer("Example: nacre bsdf fit ggx --to ward:alpha=0.2 --loss cosine");
    const std::function<FitRequest()> request = add_fit_options(command);
    const CLI::Option* json = command.add_flag("--json")->description("prints the parameters and the loss as JSON");
    add_plugin_option(command);
    command.callback([request, json] {
        Console console;
        const Fit fit = fit_bsdf(request(), console.diagnostics());
        fmt::print("{}", json->count() > 0 ? fit.json() : fit.xml());
    });
}

void add_bake(CLI::App& bsdf) {
    struct Arguments {
        std::string spec;
        std::filesystem::path file;
        int estimates = 32;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *bsdf.add_subcommand("bake", "Writes an isotropic BRDF as a MERL file");
    command.footer("Example: nacre bsdf bake roughplastic:alpha=0.2 -o plastic.binary");
    command.add_option("spec", arguments->spec, spec_help)->required();
    command.add_option("-o,--output", arguments->file)->type_name("FILE")->required();
    command.add_option("--samples", arguments->estimates, "for each cell, of a layer stack")
        ->check(CLI::Range(1, 1 << 20))
        ->type_name("N")
        ->capture_default_str();
    add_plugin_option(command);
    command.callback([arguments] {
        Console console;
        const LoadedBsdf source(arguments->spec, console.diagnostics());
        require_output(arguments->file);
        blame_plugins(source.description(), [&] {
            write_file(arguments->file, merl_bytes(bake(source, arguments->estimates, console.diagnostics())));
        });
    });
}

}  // namespace

std::function<CheckOptions()> add_check_options(CLI::App& command) {
    const auto options = std::make_shared<CheckOptions>();
    command.add_option("--seed", options->seed, "picks other settings, directions and samples")->type_name("N");
    command.add_option("--setting", options->setting, "only this one of the sweep")->type_name("N");
    command
        .add_option("--trait", options->traits,
                    "claims or waives reciprocal, conserving, isotropic, physical or lossless; may be repeated")
        ->type_name("NAME[=false]")
        ->allow_extra_args(false);
    return [options] { return *options; };
}

std::function<ReportRequest()> add_report_options(CLI::App& command) {
    const auto request = std::make_shared<ReportRequest>();
    command.add_option("spec", request->specs, spec_help)->required();
    command.add_option("-o,--output", request->folder, "gets index.html, and each plot as SVG and CSV")
        ->type_name("DIR")
        ->required();
    command.add_option("--to", request->target, "a target, against which it shows error images")->type_name("SPEC");
    command.add_option("--label", request->labels, "names the next BSDF in legends; the target is the last")
        ->type_name("TEXT")
        ->allow_extra_args(false);
    command.add_option("--sweep", request->sweep, "a strip of balls over one parameter")->type_name("[ID.]PARAM=A..B");
    command.add_flag("--spectral", request->spectral, "renders the balls with wavelengths");
    command.add_option("--spp", request->samples, "of the balls")
        ->check(CLI::Range(1, 1 << 20))
        ->type_name("N")
        ->capture_default_str();
    return [request] { return *request; };
}

std::function<FitRequest()> add_fit_options(CLI::App& command) {
    const auto request = std::make_shared<FitRequest>();
    command.add_option("model", request->model, "as a spec; what it sets is kept, unless it is freed")->required();
    command.add_option("--to", request->target, spec_help)->type_name("SPEC")->required();
    const CLI::Option* loss = command.add_option("--loss", "log weighs the tails too, and cosine mostly the peak")
                                  ->check(CLI::IsMember({"log", "cosine"}))
                                  ->default_str("log");
    command.add_flag("--diffuse", request->diffuse, "adds a diffuse term");
    auto* free =
        command.add_option("--free", request->free, "the parameters to fit; by default those that clearly help")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->type_name("[ID.]PARAM,...");
    command.add_option("--start", request->start, "frees it, and ends no worse than this; may be repeated")
        ->allow_extra_args(false)
        ->type_name("[ID.]PARAM=VALUE");
    command.add_flag("--score", request->only_scores, "fits nothing, and gives the loss of the model as it is")
        ->excludes(free);
    command.add_option("--evaluations", request->evaluations, "the most times that the search builds the model")
        ->check(CLI::Range(1, 1 << 30))
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--seed", request->seed, "picks other starting points")->type_name("N");
    return [request, loss] {
        if (loss->as<std::string>() == "cosine") request->loss = FitRequest::Loss::cosine;
        return *request;
    };
}

void add_workbench_commands(CLI::App& bsdf) {
    add_new(bsdf);
    add_check(bsdf);
    add_report(bsdf);
    add_fit(bsdf);
    add_bake(bsdf);
}

}  // namespace nacre::cli
