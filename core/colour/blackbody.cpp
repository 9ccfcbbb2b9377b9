#include "core/colour/blackbody.h"

#include "core/colour/cie.h"
#include "core/colour/curves.h"

namespace nacre::media {
namespace {

constexpr int steps = 512;

Vec3d xyz_at(double kelvin) {
    Vec3d xyz;
    for (int nanometres = 380; nanometres <= 780; nanometres += 5)
        xyz += cie::matching(nanometres) * (spectral::planck(nanometres, kelvin) * 5 / cie::luminance_integral);
    return xyz;
}

}  // namespace

Blackbody::Blackbody(float hottest_kelvin, float reference_kelvin)
    : steps_per_kelvin_(steps / hottest_kelvin), reference_luminance_(xyz_at(reference_kelvin).y), colours_(steps + 2) {
    for (int step = 1; step < steps + 2; ++step)
        colours_[step] =
            max(cie::xyz_to_rgb(xyz_at(static_cast<double>(step) / steps_per_kelvin_) / reference_luminance_), 0);
}

Spectrum Blackbody::at(float kelvin, const spectral::Wavelengths& wavelengths) const {
    if (wavelengths.is_spectral) {
        const double heat = generic::clamp(kelvin, 1, steps / steps_per_kelvin_);
        return wavelengths.nanometres().map([&](float nanometres) {
            return static_cast<float>(spectral::planck(nanometres, heat) / reference_luminance_);
        });
    }
    const float place = generic::clamp(kelvin * steps_per_kelvin_, 0, steps);
    const auto step = static_cast<size_t>(place);
    return mix(colours_[step], colours_[step + 1], place - static_cast<float>(step));
}

}  // namespace nacre::media
