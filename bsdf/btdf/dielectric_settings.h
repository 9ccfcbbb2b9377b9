#pragma once

#include "bsdf/btdf/btdf.h"
#include "core/scene/parameters.h"

namespace nacre {

/// Mitsuba's names for indices of refraction.
std::span<const NamedNumber> named_indices();

inline constexpr Range index_range{0.1, 10};
inline constexpr float index_of_air = 1.000277f;

inline void declare_indices(Parameters& parameters, Btdf::Indices& indices) {
    parameters.add(indices.inner, "int_ior", "the index behind the surface, or a name such as water", index_range)
        .named(named_indices());
    parameters.add(indices.outer, "ext_ior", "the index in front of it", index_range).named(named_indices());
}

/// The parameters that all kinds of glass share.
struct DielectricSettings {
    Btdf::Indices indices{1.5046f, index_of_air};
    Btdf::Tints tints;

    void declare(Parameters& parameters) {
        declare_indices(parameters, indices);
        parameters.add(tints.reflected, "specular_reflectance", "multiplies the reflection", unit_range);
        parameters.add(tints.transmitted, "specular_transmittance", "multiplies the transmission", unit_range);
    }
};

}  // namespace nacre
