// Smooth normals for a mesh that has none.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <span>

#include "core/geometry/mesh_data.h"
#include "core/schedule/prefault.h"
#include "core/simd/functions.h"
#include "core/simd/rows.h"

namespace nacre {
namespace {

/// What a face adds to the normal at each of its corners.
std::array<Vec3Pack, 3> shares_of_normal(const std::array<Vec3Pack, 3>& corners, Smoothing smoothing) {
    const auto& [a, b, c] = corners;
    const Vec3Pack perpendicular = cross(b - a, c - a);
    const Floats twice_area = sqrt(dot(perpendicular, perpendicular));
    const auto share = [&](Floats along) {
        const Floats weight = smoothing == Smoothing::area ? 1 : generic::angle_of(twice_area, along) / twice_area;
        return select(twice_area > 0, perpendicular * weight, Vec3Pack{0, 0, 0});
    };
    return {share(dot(b - a, c - a)), share(dot(c - b, a - b)), share(dot(a - c, b - c))};
}

/// Finds the normals of a range of the vertices. It goes through all triangles, so that every sum is in their order,
/// however the vertices are divided.
void smooth_range(MeshData& mesh, size_t first, size_t count, Smoothing smoothing) {
    const auto is_own = [&](uint32_t vertex) { return vertex - first < count; };
    std::array<Triangle, pack_size> faces{};
    uint32_t used = 0;
    const auto corner = [&](size_t i) {
        const Columns columns = gather_quads([&](uint32_t lane) {
            const Vec3& position = mesh.positions[faces[lane][i]];
            return Quad{position.x, position.y, position.z, 0};
        });
        return Vec3Pack{columns[0], columns[1], columns[2]};
    };
    const auto add_faces = [&] {
        const std::array shares = shares_of_normal({corner(0), corner(1), corner(2)}, smoothing);
        for (uint32_t lane = 0; lane < used; ++lane) {
            for (size_t i = 0; i < 3; ++i) {
                if (is_own(faces[lane][i])) mesh.normals[faces[lane][i]] += lane_of(shares[i], lane);
            }
        }
        used = 0;
    };
    for (auto next = mesh.triangles.begin(); next != mesh.triangles.end(); add_faces()) {
        for (; used < pack_size && next != mesh.triangles.end(); ++next) {
            if (std::ranges::any_of(*next, is_own)) faces[used++] = *next;
        }
    }
    for (Vec3& normal : std::span(mesh.normals).subspan(first, count)) normal = normalize_or(normal, {});
}

}  // namespace

void MeshData::compute_normals(Smoothing smoothing) {
    if (smoothing == Smoothing::none) return;
    normals.clear();
    normals.reserve(positions.size());
    prefault_spare(normals);
    normals.resize(positions.size());
    constexpr size_t fewest_vertices = 1 << 15;
    const size_t ranges =
        std::min<size_t>(positions.size() / fewest_vertices + 1, tbb::this_task_arena::max_concurrency());
    tbb::parallel_for(size_t{0}, ranges, [&](size_t range) {
        const size_t first = positions.size() * range / ranges;
        smooth_range(*this, first, positions.size() * (range + 1) / ranges - first, smoothing);
    });
}

}  // namespace nacre
