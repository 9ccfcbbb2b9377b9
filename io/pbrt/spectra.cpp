#include "io/pbrt/spectra.h"

#include <fmt/format.h>

#include "core/colour/cie.h"
#include "core/colour/curves.h"
#include "core/colour/illuminants.h"
#include "io/file_assets.h"
#include "io/mitsuba/curves.h"

namespace nacre::pbrt {
namespace {

SpectralCurve blackbody_of(double kelvins) {
    if (!(kelvins >= 1)) throw InputError("a blackbody's temperature should be above 0");
    constexpr double wien = 2.8977721e6;
    const double peak = spectral::planck(wien / kelvins, kelvins);
    return spectral::tabulate([&](double nanometres) { return spectral::planck(nanometres, kelvins) / peak; }, 5);
}

SpectralCurve curve_of(const Directive& directive, const Parameter& parameter, const Context& context) {
    if (const std::string standard = built_in_name(&parameter, "stdillum-"); !standard.empty())
        return spectral::standard_illuminant(standard);
    if (!parameter.strings.empty()) {
        const std::string& name = parameter.strings[0];
        if (name.starts_with("metal-") || name.starts_with("glass-") || name.starts_with("illum-"))
            directive.fail(parameter, fmt::format("is '{}', which is not supported here by Nacre", name));
        return mitsuba::read_spectrum_file(find_file(name, context.folders));
    }
    const std::span<const double> pairs = directive.required_list(parameter.name, 2);
    SpectralCurve curve;
    for (size_t i = 0; i < pairs.size(); i += 2) curve.points.push_back({pairs[i], pairs[i + 1]});
    std::ranges::stable_sort(curve.points, {}, &SpectralCurve::Point::nanometres);
    if (curve.points.size() == 1)
        curve.points = {{cie::shortest_wavelength, pairs[1]}, {cie::longest_wavelength, pairs[1]}};
    return curve;
}

}  // namespace

Paint Colour::paint(const SourcePosition& where) const {
    if (!curve || rgb.is_black()) return {rgb};
    if (rgb != rgb[0]) return {curve->as_emission() * rgb};
    // Six digits are the same in every build.
    std::string wavelengths;
    std::string values;
    for (const auto& [nanometres, value] : curve->points) {
        wavelengths += fmt::format("{} ", nanometres);
        values += fmt::format("{:.6g} ", value * rgb[0]);
    }
    return {0, Draft("texture", "irregular", where).set("wavelengths", wavelengths).set("values", values)};
}

std::string built_in_name(const Parameter* parameter, std::string_view prefix, std::string_view suffix) {
    if (parameter == nullptr || parameter->type != "spectrum" || parameter->strings.size() != 1) return "";
    const std::string& name = parameter->strings[0];
    const bool matches =
        name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix);
    return matches ? name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()) : "";
}

Colour colour_of(const Directive& directive, const Parameter& parameter, const Context& context) {
    return blame(parameter.where, directive.label(), [&]() -> Colour {
        const std::string& type = parameter.type;
        if (type == "float") return {static_cast<float>(directive.number(parameter.name, 0)), {}};
        if (type == "xyz") return {cie::xyz_to_rgb(directive.vector(parameter.name, {})), {}};
        if (type == "rgb" || type == "color") {
            const auto [red, green, blue] = Vec3(directive.vector(parameter.name, {}));
            if (!context.is_v3() && std::min({red, green, blue}) < 0) directive.fail(parameter, "cannot be negative");
            return {max(Spectrum(red, green, blue), 0), {}};
        }
        if (type == "blackbody") {
            const std::vector<double> given =
                directive.fixed_list(parameter.name, std::vector<double>(context.is_v3() ? 2 : 1));
            return {context.is_v3() ? static_cast<float>(given[1]) : 1, blackbody_of(given[0])};
        }
        // Where a glass cannot part the colours, it has its index for yellow light.
        static const std::map<std::string, float> glasses{{"BK7", 1.517f},   {"BAF10", 1.670f}, {"FK51A", 1.487f},
                                                          {"LASF9", 1.850f}, {"F5", 1.673f},    {"F10", 1.728f},
                                                          {"F11", 1.785f}};
        if (const auto glass = glasses.find(built_in_name(&parameter, "glass-")); glass != glasses.end())
            return {glass->second, {}};
        if (type != "spectrum") directive.fail(parameter, "should be a colour");
        const SpectralCurve curve = curve_of(directive, parameter, context);
        return {1, context.is_v3() ? spectral::extended(curve) : curve};
    });
}

Colour colour_of(const Directive& directive, std::string_view name, Spectrum missing, const Context& context) {
    const Parameter* parameter = directive.find(name);
    return parameter == nullptr ? Colour{missing, {}} : colour_of(directive, *parameter, context);
}

Colour emission_of(const Directive& directive, std::string_view name, const Context& context, std::string_view scale) {
    Colour colour = colour_of(directive, name, 1, context);
    const Colour factor = colour_of(directive, scale, 1, context);
    colour.rgb *= (factor.curve ? factor.curve->as_emission() : 1) * factor.rgb * context.gain;
    if (colour.curve && !context.is_v3()) {
        const double luminance = spectral::xyz_of(spectral::curve_of(*colour.curve)).y;
        colour.rgb *= luminance > 1e-30 ? static_cast<float>(1 / luminance) : 0;
    }
    return colour;
}

}  // namespace nacre::pbrt
