#pragma once

#include "core/simd/ray_pack.h"
#include "core/simd/wavelength_pack.h"
#include "core/texture/texture.h"

namespace nacre {

/// A pack of points at which textures are read.
class TexturePoints {
public:
    Vec2Pack uv;
    /// It is null in RGB.
    const spectral::WavelengthPack* wavelengths = nullptr;

    /// Gives a lane's whole Surface, for a texture that has no packed form. It lasts until the next call.
    virtual const Surface& surface(uint32_t lane) const = 0;

protected:
    ~TexturePoints() = default;
};

/// A Texture also derives from this if it can be read a pack at a time. Lanes outside `wanted` may hold anything.
class PackedTexture {
public:
    virtual ~PackedTexture() = default;

    virtual SpectrumPack colours(const TexturePoints& points, Mask wanted) const = 0;
    /// The points must have wavelengths.
    virtual SpectrumPack spectra(const TexturePoints& points, Mask wanted, spectral::SpectrumType type) const {
        return points.wavelengths->lift(colours(points, wanted), type);
    }
    virtual Floats scalars(const TexturePoints& points, Mask wanted) const {
        return colours(points, wanted).luminance();
    }
    virtual Vec2Pack gradients(const TexturePoints& /*points*/, Mask /*wanted*/) const { return {}; }
};

/// Reads any texture for packs: through its packed form, or else one lane at a time.
class TextureReader {
public:
    explicit TextureReader(const Texture& texture);

    SpectrumPack colours(const TexturePoints& points, Mask wanted) const;
    /// Does what Texture::spectral_colour does.
    SpectrumPack spectra(const TexturePoints& points, Mask wanted, spectral::SpectrumType type) const;
    Floats scalars(const TexturePoints& points, Mask wanted) const;
    Vec2Pack gradients(const TexturePoints& points, Mask wanted) const;

private:
    const Texture* texture_;
    const PackedTexture* packed_;
    bool is_constant_;
};

}  // namespace nacre
