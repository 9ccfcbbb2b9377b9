#pragma once

#include "core/texture/constant_texture.h"
#include "core/texture/packed_texture.h"

namespace nacre::spectral {

/// A colour of a spectral scene that is put to one use, so that its spectrum is fitted once and not at each hit.
class LiftedTexture final : public ConstantTexture, public PackedTexture {
public:
    LiftedTexture(Spectrum rgb, SpectrumType type)
        : ConstantTexture(rgb), smooth_(SigmoidSpectrum<float>::of(rgb, type)) {}

    Spectrum spectral_colour(const Surface& surface, SpectrumType type) const override {
        if (!surface.wavelengths.is_spectral) return mean();
        return smooth_.at(surface.wavelengths.nanometres()) *
               (type == SpectrumType::illuminant ? surface.wavelengths(daylight()) : 1);
    }

    SpectrumPack colours(const TexturePoints& /*points*/, Mask /*wanted*/) const override {
        return SpectrumPack(mean());
    }

    SpectrumPack spectra(const TexturePoints& points, Mask /*wanted*/, SpectrumType type) const override {
        return points.wavelengths->lift(smooth_, type);
    }

private:
    SigmoidSpectrum<float> smooth_;
};

}  // namespace nacre::spectral
