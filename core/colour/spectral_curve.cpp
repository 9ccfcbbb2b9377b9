#include "core/colour/spectral_curve.h"

#include "core/colour/cie.h"
#include "core/colour/curves.h"

namespace nacre {
namespace {

double value_at(const std::vector<SpectralCurve::Point>& points, double nanometres) {
    if (nanometres < points.front().nanometres || nanometres > points.back().nanometres) return 0;
    const auto after = std::ranges::lower_bound(points, nanometres, {}, &SpectralCurve::Point::nanometres);
    if (after == points.begin()) return after->value;
    const auto before = std::prev(after);
    return mix(before->value, after->value,
               (nanometres - before->nanometres) / (after->nanometres - before->nanometres));
}

/// Mitsuba's quadrature, so that its scenes keep their colours.
template <class Function>
Spectrum integrate(Function power) {
    constexpr int steps = 1000;
    constexpr double span = cie::longest_wavelength - cie::shortest_wavelength;
    Vec3d xyz;
    for (int step = 0; step < steps; ++step) {
        const double nanometres = cie::shortest_wavelength + span * step / (steps - 1);
        xyz += cie::matching(nanometres) * power(nanometres);
    }
    return max(cie::xyz_to_rgb(xyz * (span / steps / cie::luminance_integral)), 0);
}

/// That quadrature steps over a narrow line or counts it several times, and a sum between the curve's own points then
/// takes its place.
template <class Light>
Spectrum colour_under(const SpectralCurve& curve, Light light) {
    const Spectrum stepped =
        integrate([&](double nanometres) { return value_at(curve.points, nanometres) * light(nanometres); });
    const spectral::Curve own = spectral::curve_of(curve);
    const Spectrum exact = max(cie::xyz_to_rgb(spectral::xyz_of(own, light)), 0);
    return std::abs(stepped.mean() - exact.mean()) > 0.02f * exact.mean() ? exact : stepped;
}

}  // namespace

Spectrum SpectralCurve::as_reflectance() const {
    return points.empty() ? static_cast<float>(uniform) : colour_under(*this, cie::daylight);
}

Spectrum SpectralCurve::as_emission() const {
    return points.empty() ? cie::xyz_to_rgb({uniform, uniform, uniform})
                          : colour_under(*this, [](double) { return 1.0; });
}

}  // namespace nacre
