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
    explicit Lamps(const LightSet& lights);

    /// Returns the lanes that it has served. The others are left to their Lights.
    Mask sample(Uints item, const Vec3Pack& from, const Vec2Pack& u, LightSamplePack& sample) const;

    /// Turns the RGB radiance that `sample` has given into that at the wavelengths.
    SpectrumPack spectra(Uints item, const SpectrumPack& rgb, const spectral::WavelengthPack& wavelengths) const;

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

    static Lamp lamp_of(const LightSet::Choice& choice);

    Rows<Lamp> lamps_;
    /// A lamp that was given as a colour has none.
    std::vector<const spectral::Curve*> curves_;
};

}  // namespace nacre
