#pragma once

#include <span>
#include <vector>

#include "bsdf/coating.h"

namespace nacre {

/// Films thin enough for their reflections to interfere, by the exact recurrence for plane waves.
class FilmStack {
public:
    struct Film {
        /// The unit is the nanometre.
        float thickness;
        float eta;
        float k;
    };

    /// One wavelength's share of each channel.
    struct Band {
        double wavenumber;
        Spectrum weight;
    };

    /// Enough bands across the visible spectrum, under daylight, to follow the fringes of these films.
    static std::vector<Band> visible_bands(std::span<const Film> films, float thickness_scale);

    /// Gives each channel the one band at its wavelength.
    static std::array<Band, Spectrum::channels> bands_at(Spectrum nanometres);

    /// Refers to both. The films run from the front to the back.
    FilmStack(std::span<const Film> films, std::span<const Band> bands) : films_(films), bands_(bands) {}

    /// A colour outside the RGB gamut is clipped.
    Coating::Split split(float cosine, const Substrate& substrate, bool from_front, float thickness_scale) const;

private:
    std::span<const Film> films_;
    std::span<const Band> bands_;
};

/// Adds the chance of sampling the reflection.
inline Coating::Split make_split(Spectrum reflected, Spectrum transmitted) {
    const float total = (reflected + transmitted).mean();
    return {reflected, transmitted, total > 0 ? reflected.mean() / total : 1};
}

}  // namespace nacre
