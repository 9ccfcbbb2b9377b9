#pragma once

#include <array>

#include "core/geometry/surface.h"

namespace nacre {

/// Turns a shading normal as little as will keep the viewer's reflection above the surface.
Vec3 bend_for_reflection(const Vec3& shading_normal, const Vec3& outwards, const Vec3& to_viewer);

/// Hides the two marks of a coarse smooth-shaded mesh: jagged shadow edges, and black rims where the shading normal
/// would send the viewer's reflection into the surface. It changes the picture, so it is an option.
void repair_smooth_shading(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& normals,
                           const Vec3& to_viewer, Surface& surface);

}  // namespace nacre
