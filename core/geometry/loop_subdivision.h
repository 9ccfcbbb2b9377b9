#pragma once

#include "core/geometry/mesh_data.h"

namespace nacre {

/// Splits each triangle in four, `levels` times, by Loop's rules (1987) with Warren's weights. The result has the
/// positions and normals of the limit surface, and nothing else. Past 2^27 triangles it throws an InputError.
MeshData loop_subdivide(MeshData mesh, int levels);

}  // namespace nacre
