#include <fmt/format.h>

#include "app/bsdf/batch.h"
#include "app/bsdf/direction_file.h"
#include "app/bsdf/loaded_bsdf.h"
#include "app/cli/commands.h"
#include "app/plugins.h"
#include "app/reference.h"
#include "core/colour/cie.h"
#include "core/text/words.h"

namespace nacre::cli {
namespace {

Vec3 direction_from(const std::string& text, const std::string& option) {
    const std::vector<double> numbers = blame({option}, "", [&] { return parse_numbers(text); });
    const Vec3d vector = numbers.size() == 3 ? Vec3d{numbers[0], numbers[1], numbers[2]} : Vec3d{};
    if (vector == Vec3d{}) throw InputError({option}, "'" + text + "' should be a direction X,Y,Z, such as 0,0,1");
    return Vec3(normalize(vector));
}

struct EvalArguments {
    std::string spec;
    std::string wi;
    std::string wo;
    std::filesystem::path directions;
    bool delta = false;
    std::optional<float> wavelength;
    std::optional<int> estimates;
};

void print_values(const EvalArguments& arguments, const Material& material) {
    const std::optional<float> wavelength = arguments.wavelength;
    const spectral::Wavelengths wavelengths =
        wavelength ? spectral::Wavelengths::single(*wavelength) : spectral::Wavelengths{};
    const auto text_of = [&](Spectrum value) {
        return wavelength ? fmt::format("{:.7g}", value[0])
                          : fmt::format("{:.7g} {:.7g} {:.7g}", value[0], value[1], value[2]);
    };
    if (!arguments.directions.empty()) {
        const auto [wo, wi] = batch::read_direction_pairs(arguments.directions);
        std::vector<float> f(wo.size());
        batch::evaluate({material, f.size() / 3, wavelengths, arguments.estimates.value_or(256)}, wo, wi, f, {});
        for (size_t i = 0; i < f.size(); i += 3) fmt::print("{}\n", text_of({f[i], f[i + 1], f[i + 2]}));
        return;
    }
    Arena arena;
    const Bsdf& model = material.typical_at(wavelengths, arena);
    const Vec3 wo = direction_from(arguments.wo, "--wo");
    if (!arguments.delta) {
        const Vec3 wi = direction_from(arguments.wi, "--wi");
        return fmt::print("{}\n", text_of(mean_value(model, wo, wi, arguments.estimates.value_or(1 << 20))));
    }
    for (const BsdfSample& lobe : mean_delta_lobes(model, wo))
        fmt::print("{:.7g},{:.7g},{:.7g} {}\n", lobe.wi.x + 0, lobe.wi.y + 0, lobe.wi.z + 0, text_of(lobe.weight));
}

void add_eval(CLI::App& bsdf) {
    const auto arguments = std::make_shared<EvalArguments>();
    CLI::App& command = *bsdf.add_subcommand("eval", "Prints f, without the cosine, as red, green and blue");
    command.footer("Example: nacre bsdf eval ggx:alpha=0.3 --wi=1,0,1 --wo=-1,0,1");
    command.add_option("spec", arguments->spec, spec_help)->required();
    auto* wi = command.add_option("--wi", arguments->wi, "towards the light; the normal is +Z")->type_name("X,Y,Z");
    auto* wo = command.add_option("--wo", arguments->wo, "towards the viewer")->type_name("X,Y,Z");
    auto* delta = command
                      .add_flag("--delta", arguments->delta,
                                "prints instead each mirror or clear lobe: its direction and its weight")
                      ->excludes(wi);
    command
        .add_option("--directions", arguments->directions,
                    "has six numbers on each line, wo and then wi; prints a line for each")
        ->type_name("FILE")
        ->excludes(wi, wo, delta);
    command.add_option("--wavelength", arguments->wavelength, "prints the one value there, in place of the three")
        ->check(CLI::Range(cie::shortest_wavelength, cie::longest_wavelength))
        ->type_name("NM");
    command
        .add_option("--estimates", arguments->estimates,
                    "averaged for a stochastic model: 2^20, or 256 with --directions")
        ->check(CLI::Range(1, 1 << 30))
        ->type_name("N");
    add_plugin_option(command);
    command.callback([arguments] {
        if (arguments->directions.empty() && (arguments->wo.empty() || (!arguments->delta && arguments->wi.empty())))
            throw InputError(arguments->wo.empty() ? "give --wo, or --directions" : "give --wi, or --delta");
        Console console;
        const LoadedBsdf loaded(describe_bsdf(arguments->spec, console.diagnostics()), console.diagnostics(),
                                Builder::Purpose::rendering, arguments->wavelength.has_value());
        blame_plugins(loaded.description(), [&] { print_values(*arguments, loaded.material()); });
    });
}

}  // namespace

void add_bsdf_commands(CLI::App& app) {
    CLI::App& bsdf =
        *app.add_subcommand("bsdf", "Checks, plots, fits and bakes materials outside a scene")->require_subcommand(1);
    bsdf.footer("Example: nacre bsdf check ggx");
    CLI::App& list = *bsdf.add_subcommand("list", "Lists the models");
    list.footer("Example: nacre bsdf list --json");
    const CLI::Option* json = list.add_flag("--json")->description("with their traits and parameters");
    add_plugin_option(list);
    list.callback([json] { fmt::print("{}", json->count() > 0 ? bsdf_list_json() : bsdf_list()); });
    add_eval(bsdf);
    add_workbench_commands(bsdf);

    CLI::App& reference = *app.add_subcommand("reference", "Prints every plugin's parameters, in Markdown");
    reference.footer("Example: nacre reference --plugin libvelvet.so");
    add_plugin_option(reference);
    const CLI::Option* balls = reference.add_option("--balls")
                                   ->description("renders each BSDF's example into this folder too")
                                   ->type_name("DIR");
    reference.callback([balls] {
        Console console;
        if (balls->count() > 0) write_reference_balls(balls->as<std::string>(), 256, console);
        fmt::print("{}", reference_page());
    });
}

}  // namespace nacre::cli
