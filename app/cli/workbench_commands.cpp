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
        CheckOptions options;
        bool all = false;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *bsdf.add_subcommand("check", "Tests a BSDF against the laws, over the parameters that are left out");
    command.footer("Example: nacre bsdf check ggx:eta=1.5");
    auto* specs = command.add_option("spec", arguments->specs, spec_help);
    auto* all = command.add_flag("--all", arguments->all, "every model, those of plugins too")->excludes(specs);
    command.add_option("--seed", arguments->options.seed, "picks other settings, directions and samples")
        ->type_name("N");
    command.add_option("--setting", arguments->options.setting, "only this one of the sweep")
        ->type_name("N")
        ->excludes(all);
    command.add_flag("--json", arguments->json, "as JSON");
    add_plugin_option(command);
    command.callback([arguments] {
        if (!arguments->all && arguments->specs.empty()) throw InputError("give a BSDF, or --all");
        Console console;
        std::vector<CheckResult> results;
        if (arguments->all) results = check_all_bsdfs(arguments->options, console.diagnostics());
        for (const std::string& spec : arguments->specs)
            results.push_back(check_bsdf(spec, arguments->options, console.diagnostics()));
        if (arguments->json) fmt::print("{}", checks_json(results));
        for (const CheckResult& result : results) fmt::print("{}", arguments->json ? "" : result.text(arguments->all));
        if (!std::ranges::all_of(results, &CheckResult::holds)) throw Exit{1};
    });
}

void add_report(CLI::App& bsdf) {
    const auto request = std::make_shared<ReportRequest>();
    CLI::App& command = *bsdf.add_subcommand("report", "Writes a page of plots, checks and rendered balls");
    command.footer("Example: nacre bsdf report ggx ward --sweep alpha=0.02..0.6 -o report");
    command.add_option("spec", request->specs, spec_help)->required();
    command.add_option("-o,--output", request->folder, "gets index.html, and each plot as SVG and CSV")
        ->type_name("DIR")
        ->required();
    command.add_option("--sweep", request->sweep, "a strip of balls over one parameter")->type_name("KEY=A..B");
    command.add_flag("--spectral", request->spectral, "renders the balls with wavelengths");
    command.add_option("--spp", request->samples, "of the balls")
        ->check(CLI::Range(1, 1 << 20))
        ->type_name("N")
        ->capture_default_str();
    add_plugin_option(command);
    command.callback([request] {
        Console console;
        write_bsdf_report(*request, console);
        fmt::print("{}\n", (request->folder / "index.html").string());
    });
}

void add_fit(CLI::App& bsdf) {
    const auto request = std::make_shared<FitRequest>();
    CLI::App& command = *bsdf.add_subcommand("fit", "Fits a model's parameters to measured data or to another BSDF");
    command.footer("Example: nacre bsdf fit ggx --to ward:alpha=0.2 --loss cosine");
    command.add_option("model", request->model, "as a spec; what it sets is kept")->required();
    command.add_option("--to", request->target, spec_help)->type_name("SPEC")->required();
    const CLI::Option* loss = command.add_option("--loss", "log weighs the tails too, and cosine mostly the peak")
                                  ->check(CLI::IsMember({"log", "cosine"}))
                                  ->default_str("log");
    command.add_flag("--diffuse", request->diffuse, "adds a diffuse term");
    command.add_option("--free", request->free, "the parameters to fit; by default those that clearly help")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
    add_plugin_option(command);
    command.callback([request, loss] {
        if (loss->as<std::string>() == "cosine") request->loss = FitRequest::Loss::cosine;
        Console console;
        fmt::print("{}", fit_bsdf(*request, console.diagnostics()).xml());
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

void add_workbench_commands(CLI::App& bsdf) {
    add_new(bsdf);
    add_check(bsdf);
    add_report(bsdf);
    add_fit(bsdf);
    add_bake(bsdf);
}

}  // namespace nacre::cli
