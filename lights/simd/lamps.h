#pragma once

#include "core/simd/rows.h"
#include "core/simd/wavelength_pack.h"
#include "lights/light_set.h"
#include "lights/simd/light_sample_pack.h"

namespace nacre {

/// The lights of a set's tree. Those that have an outline and glow evenly are sampled a pack at a time wherever they
/// look small, with the density that their shapes have.
class Lamps {
public:
    Lamps(const LightSet& lights, bool is_spectral);

    /// Returns the lanes that it has served. The others are left to their Lights.
    Mask sample(Uints item, const Vec3Pack& from, const Vec2Pack& u, LightSamplePack& sample) const;

    /// Gives the radiance of the lanes that `sample` has served, in place of its RGB. The scene must be spectral.
    SpectrumPack spectra(Uints item, const spectral::WavelengthPack& wavelengths, Mask served) const;

private:
    struct Lamp {
        Vec3Pack origin;
        /// It is infinite for a light that is never served.
        Floats radius_squared = infinity;
        Vec3Pack first_edge;
        /// This holds an Outline::Kind.
        Uints kind = 0;
        Vec3Pack second_edge;
        Floats clearance = 0;
        /// It points to the side that glows.
        Vec3Pack normal;
        Floats area = 0;
        SpectrumPack radiance;
        Uints is_two_sided = 0;
    };

    /// A colour is a smooth tint on daylight, and a curve is an illuminant of its own.
    struct TintedIlluminant {
        spectral::SigmoidSpectrum<Floats> tint;
        Uints illuminant;
    };

    static Lamp lamp_of(const LightSet::Choice& choice);

    Rows<Lamp> lamps_;
    Rows<TintedIlluminant> spectra_;
    std::vector<const spectral::Curve*> illuminants_;
};

}  // namespace nacre
