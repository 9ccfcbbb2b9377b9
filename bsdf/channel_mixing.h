#pragma once

#include "bsdf/material.h"

namespace nacre::spectral {

/// A value at one wavelength that changes with the channel that holds it, or with the wavelengths beside it. That comes
/// of a colour written into a model's code, of a table made for red, green and blue, or of `luminance`.
struct ChannelMixing {
    Vec3 wo;
    /// It is empty for the delta lobes.
    std::optional<Vec3> wi;
    float nanometres;
    float alone;
    float in_company;
};

/// Tries a few pairs of directions. A model whose values are random, or that follows the hero alone, is passed over.
std::optional<ChannelMixing> find_channel_mixing(const Material& material);

}  // namespace nacre::spectral
