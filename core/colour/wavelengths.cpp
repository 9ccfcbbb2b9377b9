#include "core/colour/wavelengths.h"

#include "core/colour/cie.h"
#include "core/colour/curves.h"
#include "core/colour/rgb_to_spectrum.h"

namespace nacre::spectral {

Spectrum lift(Spectrum rgb, SpectrumType type, const Wavelengths& wavelengths) {
    if (!wavelengths.is_spectral) return rgb;
    if (type == SpectrumType::absorption) return in_three_bands(rgb, wavelengths.nanometres());
    const Spectrum smooth = rgb == rgb[0] ? rgb : SigmoidSpectrum<float>::of(rgb, type).at(wavelengths.nanometres());
    return type == SpectrumType::illuminant ? smooth * wavelengths(daylight()) : smooth;
}

const Curve& daylight() {
    static const Curve curve = curve_of(tabulate(cie::daylight, 5));
    return curve;
}

}  // namespace nacre::spectral
