#pragma once

#include <span>

#include "core/geometry/mesh_data.h"

namespace nacre {

/// Appends a polygon's triangles, as positions among its corners. A convex one is a fan round its first corner, and
/// any other has its ears clipped (Meisters 1975).
void triangulate(std::span<const Vec3> corners, std::vector<Triangle>& triangles);

}  // namespace nacre
