#pragma once

#include "core/simd/packed_grid.h"
#include "core/simd/wavelength_pack.h"
#include "lights/distant_light.h"
#include "lights/sky_map.h"

namespace nacre {

/// An `envmap` or a `constant` for packs. The light must outlive it.
class PackedSky {
public:
    struct View {
        Vec3Pack direction;
        SpectrumPack radiance;
        /// `sample` picks the direction with this density, and from these numbers.
        Floats pdf;
        Vec2Pack numbers;
    };

    static bool serves(const Environment& sky);
    explicit PackedSky(const Environment& sky);

    View sample(const Vec2Pack& u) const;
    View look(const Vec3Pack& direction) const;

    /// Turns a view's RGB radiance into that of the paths.
    SpectrumPack lifted(const SpectrumPack& rgb, const spectral::WavelengthPack& wavelengths) const {
        return wavelengths.is_spectral()
                   ? wavelengths.lift(rgb, spectral::SpectrumType::unbounded) * wavelengths(illuminant_)
                   : rgb;
    }

private:
    /// It is null for an even sky.
    const SkyMap* map_ = nullptr;
    std::optional<PackedGrid> cells_;
    Spectrum even_radiance_;
    const spectral::Curve& illuminant_;
};

}  // namespace nacre
