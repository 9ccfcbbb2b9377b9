#pragma once

#include <span>

#include "bsdf/material.h"

namespace nacre::batch {

/// Evaluates a material's typical BSDF, in RGB, with the code that shades packs of hits. All but `pdf` have three
/// numbers in a row, and either result may be empty. Returns false if the material has no such code or has a texture,
/// or if a direction is neither a unit vector nor a wi of 0.
bool evaluate_in_packs(const Material& material, std::span<const float> wo, std::span<const float> wi,
                       std::span<float> f, std::span<float> pdf);

}  // namespace nacre::batch
