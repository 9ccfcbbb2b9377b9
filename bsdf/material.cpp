#include "bsdf/material.h"

#include "bsdf/wrappers/lifted_bsdf.h"

namespace nacre {

const Bsdf& Material::typical_at(const spectral::Wavelengths& wavelengths, Arena& arena) const {
    if (!wavelengths.is_spectral) return *typical_;
    if (!follows_wavelengths_) return arena.make<spectral::LiftedBsdf>(*typical_, wavelengths);
    return build_typical(wavelengths, arena);
}

const Bsdf& Material::build_lifted(const Surface& surface, Arena& arena) const {
    Surface in_rgb = surface;
    in_rgb.wavelengths = {};
    return arena.make<spectral::LiftedBsdf>(is_constant_ ? *typical_ : build(in_rgb, arena), surface.wavelengths);
}

}  // namespace nacre
