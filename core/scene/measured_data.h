// Measured scattering, as its files hold it.

#pragma once

#include <array>
#include <variant>
#include <vector>

#include "core/colour/spectrum.h"

namespace nacre {

/// Matusik et al. 2003: an isotropic BRDF by half and difference angles.
struct MerlData {
    static constexpr int half_angles = 90;
    static constexpr int difference_angles = 90;
    static constexpr int azimuths = 180;

    /// They lie in that order, the azimuth changing fastest. The reader gives no negative value.
    std::vector<Spectrum> values;
};

/// Dupuy and Jakob 2018: a BRDF over the warp that its own visible normals give.
struct RglData {
    /// Slices of a grid, one after another.
    struct Grids {
        int rows = 0;
        int columns = 0;
        std::vector<float> values;
    };

    /// These are those of the measured directions, rising.
    std::vector<float> azimuths;
    std::vector<float> polar_angles;
    /// One slice each.
    Grids ndf;
    Grids sigma;
    /// A slice for each measured direction.
    Grids vndf;
    Grids luminance;
    /// Red, green and blue slices for each measured direction.
    Grids rgb;
    /// Whether `rgb` is still to be multiplied by ndf / (4 sigma).
    bool has_jacobian = true;
    /// A spectral file has these too: its wavelengths in nanometres, and a slice at each for each measured direction.
    std::vector<float> wavelengths;
    Grids spectra;
};

/// A sheet's BSDF between the patches of Klems's basis.
struct KlemsData {
    struct Ring {
        /// The squared sines of its polar angles.
        float inner;
        float outer;
        /// 1, or an even number.
        int patches;
    };

    std::vector<Ring> rings;
    /// One hemisphere has this many.
    int patches = 0;
    /// f, with a row for each patch of wi and a column for each of wo. The upper hemisphere's patches come first, and
    /// a direction falls in the patch of its own azimuth.
    std::vector<float> values;
    /// In a file that has colours, these lie as the values do, which are then their luminances.
    std::vector<Spectrum> colours;
};

using MeasuredData = std::variant<MerlData, RglData, KlemsData>;

}  // namespace nacre
