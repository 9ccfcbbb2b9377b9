#pragma once

#include "io/course/obj_model.h"

namespace nacre {

/// Does what `apply_mtl` does, by Wavefront's rules and with the maps and the physically based numbers that modelling
/// programs write. `vertex_colours` is their texture, or null.
void apply_whole_mtl(Draft& shape, const Mtl& mtl, MtlRules rules, const NodePtr& vertex_colours,
                     const std::string& folder, Diagnostics& diagnostics);

}  // namespace nacre
