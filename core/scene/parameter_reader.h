#pragma once

#include "core/scene/parameters.h"

namespace nacre {

class Builder;

/// A number or a colour of a Settings struct that the scene gave as a texture. The field holds the texture's mean.
/// In a spectral scene so is whatever else varies with the wavelength.
struct TexturedField {
    std::variant<float*, Spectrum*> field;
    const Texture* texture;
    Range range;
    spectral::SpectrumType type = spectral::SpectrumType::albedo;
};

/// Whether numbers and colours may be textures. Only a BSDF's may, since only it is rebuilt at each hit.
enum class Texturing { refused, allowed };

/// Fills the declared fields from a node. Anything in the node that is unknown, mistyped or out of range, and anything
/// required that is missing, is an InputError at its own line. Where textures are refused, the result holds nothing but
/// an emitter's illuminant.
std::vector<TexturedField> read_parameters(const Parameters& parameters, const Node& node, Builder& builder,
                                           Texturing texturing);

}  // namespace nacre
