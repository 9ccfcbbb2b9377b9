#pragma once

#include "bsdf/fresnel.h"
#include "core/scene/parameters.h"

namespace nacre {

/// The tint and the Fresnel term, which every specular lobe takes.
struct SpecularSettings {
    Spectrum reflectance = 1;
    Spectrum eta = 0;
    Spectrum k = 0;

    void declare(Parameters& parameters) {
        parameters.add(reflectance, "reflectance", "multiplies the lobe", unit_range);
        parameters.add(eta, "eta", "the index, relative to what lies above; 0 reflects everything", {0, 1000});
        parameters.add(k, "k", "its imaginary part", {0, 1000});
    }

    Fresnel fresnel() const { return Fresnel::conductor(eta, k); }
};

inline constexpr Range exponent_range{0, 1e5};
inline constexpr Range roughness_range{0.001, 1};

}  // namespace nacre
