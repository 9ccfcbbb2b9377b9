#include "core/scene/spectral_parameters.h"

#include <fmt/format.h>

#include "core/colour/cie.h"

namespace nacre::spectral {

SpectrumType type_of(const Parameter& parameter, Spectrum typical) {
    if (parameter.is_emission) return SpectrumType::illuminant;
    if (parameter.is_absorption) return SpectrumType::absorption;
    // A plugin may leave the range of a reflectance open, and its spectrum must still not pass 1.
    const double highest = std::isinf(parameter.range.highest) ? typical.largest() : parameter.range.highest;
    return highest <= 1 ? SpectrumType::albedo : SpectrumType::unbounded;
}

bool is_index(const Parameter& parameter) {
    return std::holds_alternative<float*>(parameter.field) &&
           (parameter.name.ends_with("ior") || parameter.name.ends_with("eta"));
}

std::string fault_of(const SpectralCurve& curve, const Parameter& parameter, bool is_spectral) {
    if (curve.points.empty()) return "";
    const double first = curve.points.front().nanometres;
    const double last = curve.points.back().nanometres;
    if (last <= cie::shortest_wavelength || first >= cie::longest_wavelength) {
        return fmt::format(
            "its wavelengths run from {:g} to {:g}, and so miss the visible range; they must be in nanometres", first,
            last);
    }
    if (!is_spectral) {
        const double highest = std::ranges::max(curve.points, {}, &SpectralCurve::Point::value).value;
        return parameter.range.highest == 1 && highest > 5
                   ? fmt::format("it reaches {:g}, and is cut to 1; is it in per cent?", highest)
                   : "";
    }
    const bool is_of_metal =
        std::holds_alternative<Spectrum*>(parameter.field) && (parameter.name == "eta" || parameter.name == "k");
    return is_of_metal && (first > 420 || last < 680)
               ? fmt::format("it is 0 outside {:g} to {:g} nm, where a metal then reflects everything", first, last)
               : "";
}

SpectralCurve clamped(SpectralCurve curve, const Range& range, std::string& fault) {
    for (auto& [nanometres, value] : curve.points) {
        const double allowed = std::clamp(value, range.lowest, range.highest);
        const bool is_visible = nanometres >= cie::shortest_wavelength && nanometres <= cie::longest_wavelength;
        if (fault.empty() && is_visible && std::abs(value - allowed) > 1e-6)
            fault = fmt::format("it is {:g} at {:g} nm, and is cut to be {}", value, nanometres, range.describe());
        value = allowed;
    }
    return curve;
}

}  // namespace nacre::spectral
