// Hošek and Wilkie 2012, "An Analytic Model for Full Spectral Sky-Dome Radiance", and 2013, "Adding a Solar-Radiance
// Function to the Hošek-Wilkie Skylight Model". Radiance is in watts for each square metre, steradian and nanometre.
#pragma once

#include <array>
#include <functional>

#include "core/colour/spectrum.h"

namespace nacre {

class HosekWilkie {
public:
    static constexpr double sun_degrees = 0.5358;

    /// The ground's albedo is given in RGB and by wavelength. The sun's elevation is in radians.
    HosekWilkie(float turbidity, Spectrum albedo, const std::function<float(float)>& spectral_albedo, float elevation);

    /// A direction, by its angles from the zenith and from the sun.
    struct View {
        float cos_theta;
        float gamma;
        float cos_gamma;
    };

    Spectrum sky(const View& view) const;
    float sky(const View& view, float nanometres) const;

    /// `cos_psi` is 1 at the centre of the disk and 0 on its rim. A negative one gives the disk's mean.
    Spectrum sun(float cos_theta, float cos_psi) const;
    float sun(float cos_theta, float cos_psi, float nanometres) const;

private:
    /// They lie at 320, 360 and so on to 720 nm.
    static constexpr size_t bands = 11;
    /// The paper's A to I, and the radiance that scales them.
    using Coefficients = std::array<float, 10>;
    using Bands = std::array<float, bands>;

    Bands sun_bands(float cos_theta, float cos_psi) const;

    float turbidity_;
    std::array<Coefficients, 3> channels_{};
    std::array<Coefficients, bands> bands_{};
    std::array<Spectrum, bands> band_colours_{};
};

}  // namespace nacre
