#pragma once

#include <span>

#include "bsdf/material.h"

namespace nacre::batch {

/// Evaluates a material's typical BSDF, in RGB, with the code that shades packs of hits. Returns false, and does
/// nothing, if it has no such code or has a texture.
bool evaluate_in_packs(const Material& material, std::span<const Vec3> wo, std::span<const Vec3> wi,
                       std::span<BsdfValue> values);

}  // namespace nacre::batch
