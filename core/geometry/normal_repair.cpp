#include "core/geometry/normal_repair.h"

namespace nacre {
namespace {

/// Hanika 2021, "Hacking the Shadow Terminator": project the point onto the tangent plane of each corner that it lies
/// under, and interpolate the results.
Vec3 lift_to_curved_surface(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& normals,
                            const Vec3& outwards, const Surface& surface) {
    const auto [second, third] = surface.barycentric;
    const std::array weights{1 - second - third, second, third};
    Vec3 lift;
    for (size_t i = 0; i < 3; ++i) {
        const Vec3 normal = facing(normals[i], outwards);
        lift += normal * (weights[i] * std::max(dot(corners[i] - surface.position, normal), 0.f));
    }
    return lift;
}

}  // namespace

/// Keller et al. 2017, "The Iray Light Transport Simulation and Rendering System", A.3: raise the reflected ray to just
/// above the surface, and take the normal that would reflect the viewer into it.
Vec3 bend_for_reflection(const Vec3& shading_normal, const Vec3& outwards, const Vec3& to_viewer) {
    const Vec3 reflected = reflect(to_viewer, shading_normal);
    const float shortfall = std::min(0.01f, 0.9f * dot(to_viewer, outwards)) - dot(reflected, outwards);
    if (shortfall <= 0) return shading_normal;
    const Vec3 raised = normalize_or(reflected + outwards * shortfall, outwards);
    return facing(normalize_or(to_viewer + raised, outwards), shading_normal);
}

void repair_smooth_shading(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& normals,
                           const Vec3& to_viewer, Surface& surface) {
    const Vec3 outwards = facing(surface.normal, to_viewer);
    surface.lift = lift_to_curved_surface(corners, normals, outwards, surface);
    surface.is_lifted = true;
    const Vec3 bent = bend_for_reflection(surface.shading_normal, outwards, to_viewer);
    surface.shading_normal = facing(bent, facing(surface.normal, surface.shading_normal));
}

}  // namespace nacre
