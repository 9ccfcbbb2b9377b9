#include "core/colour/blackbody.h"

#include "core/colour/cie.h"

namespace nacre::media {
namespace {

constexpr int steps = 512;

/// The result has an arbitrary scale.
Vec3d xyz_at(double kelvin) {
    constexpr double second_radiation_constant = 1.438777e7;  // This is in nanometre kelvins.
    Vec3d xyz;
    for (int nanometres = 380; nanometres <= 780; nanometres += 5) {
        xyz +=
            cie::matching(nanometres) /
            (pow5(1e-3 * nanometres) * std::expm1(std::min(second_radiation_constant / (nanometres * kelvin), 600.0)));
    }
    return xyz;
}

}  // namespace

Blackbody::Blackbody(float hottest_kelvin, float reference_kelvin)
    : steps_per_kelvin_(steps / hottest_kelvin), colours_(steps + 2) {
    const double luminance = xyz_at(reference_kelvin).y;
    for (int step = 1; step < steps + 2; ++step)
        colours_[step] = max(cie::xyz_to_rgb(xyz_at(static_cast<double>(step) / steps_per_kelvin_) / luminance), 0);
}

Spectrum Blackbody::at(float kelvin) const {
    const float place = generic::clamp(kelvin * steps_per_kelvin_, 0, steps);
    const auto step = static_cast<size_t>(place);
    return mix(colours_[step], colours_[step + 1], place - static_cast<float>(step));
}

}  // namespace nacre::media
