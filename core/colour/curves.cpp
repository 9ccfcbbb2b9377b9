#include "core/colour/curves.h"

#include "core/colour/cie.h"

namespace nacre::spectral {

using cie::longest_wavelength;
using cie::shortest_wavelength;

SpectralCurve tabulate(const std::function<double(double)>& function, int step) {
    SpectralCurve curve;
    for (int offset = 0; shortest_wavelength + offset <= longest_wavelength; offset += step)
        curve.points.push_back({shortest_wavelength + offset, function(shortest_wavelength + offset)});
    return curve;
}

SpectralCurve scaled(SpectralCurve curve, double factor) {
    curve.uniform *= factor;
    for (SpectralCurve::Point& point : curve.points) point.value *= factor;
    return curve;
}

SpectralCurve extended(SpectralCurve curve) {
    auto& points = curve.points;
    if (points.empty()) return curve;
    if (points.front().nanometres > shortest_wavelength)
        points.insert(points.begin(), {shortest_wavelength, points.front().value});
    if (points.back().nanometres < longest_wavelength) points.push_back({longest_wavelength, points.back().value});
    return curve;
}

Curve curve_of(const SpectralCurve& given) {
    std::vector<Curve::Knot> knots;
    const auto add = [&](double nanometres, double value) {
        knots.push_back({static_cast<float>(nanometres), static_cast<float>(value)});
    };
    for (size_t i = 1; i < given.points.size(); ++i) {
        const auto& [start, first] = given.points[i - 1];
        const auto& [end, last] = given.points[i];
        if (end <= shortest_wavelength || start >= longest_wavelength) continue;
        for (const double place : {std::max(start, shortest_wavelength), std::min(end, longest_wavelength)})
            add(place, mix(first, last, (place - start) / (end - start)));
    }
    if (!knots.empty()) return Curve(knots);
    for (const double end : {shortest_wavelength, longest_wavelength})
        add(end, given.points.empty() ? given.uniform : 0);
    return Curve(knots);
}

SpectralCurve points_of(const Curve& curve) {
    SpectralCurve given;
    for (const Curve::Knot& knot : curve.knots()) given.points.push_back({knot.x, knot.y});
    return given;
}

std::vector<float> knots_of(std::span<const Curve* const> curves) {
    std::vector<float> knots;
    for (int offset = 0; shortest_wavelength + offset <= longest_wavelength; ++offset)
        knots.push_back(static_cast<float>(shortest_wavelength + offset));
    for (const Curve* curve : curves) {
        for (const Curve::Knot& knot : curve->knots()) knots.push_back(knot.x);
    }
    std::ranges::sort(knots);
    knots.erase(std::ranges::unique(knots).begin(), knots.end());
    return knots;
}

Vec3d xyz_of(const Curve& curve, const std::function<double(double)>& light) {
    const std::vector<float> knots = knots_of(std::array{&curve});
    Vec3d xyz;
    for (size_t i = 1; i < knots.size(); ++i) {
        const float middle = (knots[i - 1] + knots[i]) / 2;
        xyz += cie::matching(middle) * ((light ? light(middle) : 1) * curve(middle) * (knots[i] - knots[i - 1]));
    }
    return xyz / cie::luminance_integral;
}

double planck(double nanometres, double kelvin) {
    constexpr double first_radiation_constant = 1.191042972e20;  // This is 2 h c^2, in those units.
    constexpr double second_radiation_constant = 1.438777e7;     // This is in nanometre kelvins.
    return first_radiation_constant /
           (pow5(nanometres) * std::expm1(std::min(second_radiation_constant / (nanometres * kelvin), 600.0)));
}

}  // namespace nacre::spectral
