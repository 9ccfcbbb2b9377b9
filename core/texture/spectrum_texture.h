#pragma once

#include "core/colour/curves.h"
#include "core/scene/description.h"
#include "core/texture/constant_texture.h"

namespace nacre::spectral {

/// A constant that is a curve in a spectral render, and a colour in RGB.
class SpectrumTexture : public ConstantTexture {
public:
    SpectrumTexture(SpectralCurve given, Spectrum colour)
        : ConstantTexture(colour), given_(std::move(given)), curve_(curve_of(given_)) {}

    const Curve* spectral_curve() const final { return &curve_; }
    const SpectralCurve& given() const { return given_; }

    /// A parameter that is given this texture takes this value in RGB.
    virtual Value value() const { return mean(); }

private:
    SpectralCurve given_;
    Curve curve_;
};

}  // namespace nacre::spectral
