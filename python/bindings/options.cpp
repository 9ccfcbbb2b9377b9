#include <any>

#include "app/bsdf/check/check.h"
#include "app/bsdf/fit.h"
#include "app/bsdf/report.h"
#include "app/cli/commands.h"
#include "app/compare/comparison.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

std::function<SceneOptions()> add_load_options(CLI::App& command) {
    const auto scene = std::make_shared<SceneOptions>();
    cli::add_scene_options(command, *scene);
    cli::add_plugin_option(command, &scene->plugins);
    return [scene] { return *scene; };
}

template <class Job>
Job parse(std::function<Job()> (*add_options)(CLI::App&), const Arguments& arguments) try {
    CLI::App command;
    const std::function<Job()> job = add_options(command);
    command.parse(Arguments(arguments.rbegin(), arguments.rend()));
    return job();
} catch (const CLI::ParseError& error) {
    throw InputError(error.what());
}

/// Gives each option's name, the form of its value, its help, and whether it may be repeated. A flag has no form.
auto options_of(const std::string& name) {
    const std::map<std::string, std::function<std::any(CLI::App&)>> commands{
        {"load", add_load_options},    {"render", cli::add_render_options}, {"compare", cli::add_compare_options},
        {"fit", cli::add_fit_options}, {"check", cli::add_check_options},   {"report", cli::add_report_options}};
    CLI::App command;
    command.set_help_flag();
    const std::any job = commands.at(name)(command);
    std::vector<std::tuple<std::string, std::string, std::string, bool>> options;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional()) continue;
        const std::string form = option->get_items_expected_max() == 0 ? "" : option->get_type_name();
        options.emplace_back(option->get_name(), form, option->get_description(), option->get_expected_max() > 1);
    }
    return options;
}

}  // namespace

SceneOptions parse_scene(const Arguments& arguments) { return parse(add_load_options, arguments); }
RenderJob parse_render(const Arguments& arguments) { return parse(cli::add_render_options, arguments); }
Comparison parse_compare(const Arguments& arguments) { return parse(cli::add_compare_options, arguments); }
FitRequest parse_fit(const Arguments& arguments) { return parse(cli::add_fit_options, arguments); }
CheckOptions parse_check(const Arguments& arguments) { return parse(cli::add_check_options, arguments); }
ReportRequest parse_report(const Arguments& arguments) { return parse(cli::add_report_options, arguments); }

void bind_options(nb::module_& module) {
    module.def("options", options_of);
    module.def("cache_folder", [] { return default_reference_cache().parent_path(); });
}

}  // namespace nacre::python
