#pragma once

#include "io/course/obj_model.h"

namespace nacre {

/// Gives the light of such a material, before its map. Blender writes a map_Ke with no Ke.
inline Spectrum whole_emission(const Mtl& mtl) {
    return !mtl.has_emission && mtl.maps.contains("map_ke") ? 1 : mtl.emission;
}

/// Does what `apply_mtl` does, by Wavefront's rules and with the maps and the physically based numbers that modelling
/// programs write. `vertex_colours` is their texture, or null.
void apply_whole_mtl(Draft& shape, const Mtl& mtl, MtlRules rules, const NodePtr& vertex_colours,
                     const std::string& folder, Diagnostics& diagnostics);

}  // namespace nacre
