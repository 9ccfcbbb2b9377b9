#include "core/geometry/loop_subdivision.h"

#include <fmt/format.h>

#include <numbers>
#include <span>

#include "core/scene/input_error.h"

namespace nacre {
namespace {

/// The neighbours of each vertex, in anticlockwise order.
class Rings {
public:
    struct Ring {
        std::vector<uint32_t> vertices;
        /// The first and the last are then the neighbours along the border.
        bool is_border = false;
    };

    explicit Rings(const MeshData& mesh) : starts_(mesh.positions.size() + 2) {
        for (const Triangle& triangle : mesh.triangles) {
            for (const uint32_t vertex : triangle) ++starts_[vertex + 2];
        }
        for (size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
        corners_.resize(starts_.back());
        for (const Triangle& triangle : mesh.triangles) {
            for (size_t i = 0; i < 3; ++i)
                corners_[starts_[triangle[i] + 1]++] = {triangle[(i + 1) % 3], triangle[(i + 2) % 3]};
        }
        for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
            std::sort(corners_.begin() + starts_[vertex], corners_.begin() + starts_[vertex + 1]);
    }

    /// Numbers the directed edge. Where no triangle has it, the result is `edges()`.
    uint32_t edge(uint32_t from, uint32_t to) const {
        const std::span<const Corner> all = at(from);
        const auto found = std::ranges::lower_bound(all, to, {}, &Corner::next);
        return found != all.end() && found->next == to ? static_cast<uint32_t>(&*found - corners_.data()) : edges();
    }
    uint32_t edges() const { return static_cast<uint32_t>(corners_.size()); }
    /// Gives the third corner of the edge's triangle.
    uint32_t opposite(uint32_t edge) const { return corners_[edge].previous; }

    Ring around(uint32_t vertex) const {
        const std::span<const Corner> all = at(vertex);
        if (all.empty()) return {};
        const auto open =
            std::ranges::find_if(all, [&](Corner corner) { return edge(corner.next, vertex) == edges(); });
        Ring ring{{open != all.end() ? open->next : all.front().next}, open != all.end()};
        while (ring.vertices.size() <= all.size()) {
            const uint32_t step = edge(vertex, ring.vertices.back());
            if (step == edges() || opposite(step) == ring.vertices.front()) break;
            ring.vertices.push_back(opposite(step));
        }
        return ring;
    }

private:
    struct Corner {
        uint32_t next;
        uint32_t previous;
        auto operator<=>(const Corner&) const = default;
    };

    std::span<const Corner> at(uint32_t vertex) const {
        return std::span(corners_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

    std::vector<uint32_t> starts_;
    std::vector<Corner> corners_;
};

Vec3 smoothed(const MeshData& mesh, uint32_t vertex, const Rings::Ring& ring, bool to_limit) {
    Vec3 pull;
    if (ring.is_border) {
        pull = mesh.offset(vertex, ring.vertices.front()) + mesh.offset(vertex, ring.vertices.back());
        return mesh.positions[vertex] + pull * (to_limit ? 1.f / 5 : 1.f / 8);
    }
    for (const uint32_t other : ring.vertices) pull += mesh.offset(vertex, other);
    const auto valence = static_cast<float>(std::max<size_t>(ring.vertices.size(), 1));
    const float beta = ring.vertices.size() == 3 ? 3.f / 16 : 3 / (8 * valence);
    return mesh.positions[vertex] + pull * (to_limit ? 1 / (valence + 3 / (8 * beta)) : beta);
}

/// The tangent masks are those of Hoppe et al. 1994.
Vec3 limit_normal(const MeshData& mesh, uint32_t vertex, const Rings::Ring& ring) {
    const size_t valence = ring.vertices.size();
    const auto spoke = [&](size_t i) { return Vec3d(mesh.offset(vertex, ring.vertices[i])); };
    Vec3d first;
    Vec3d second;
    if (!ring.is_border) {
        for (size_t i = 0; i < valence; ++i) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(valence);
            first += spoke(i) * std::cos(angle);
            second += spoke(i) * std::sin(angle);
        }
        return Vec3(normalize_or(cross(first, second), {}));
    }
    first = spoke(0) - spoke(valence - 1);
    const Vec3d ends = spoke(0) + spoke(valence - 1);
    if (valence <= 2) second = ends;
    if (valence == 3) second = spoke(1);
    if (valence == 4) second = (spoke(1) + spoke(2)) * 2.0 - ends;
    if (valence > 4) {
        const double angle = std::numbers::pi / static_cast<double>(valence - 1);
        second = ends * -std::sin(angle);
        for (size_t i = 1; i + 1 < valence; ++i)
            second += spoke(i) * ((2 - 2 * std::cos(angle)) * std::sin(static_cast<double>(i) * angle));
    }
    return Vec3(normalize_or(cross(first, second), {}));
}

MeshData split(const MeshData& coarse) {
    const Rings rings(coarse);
    MeshData fine;
    for (uint32_t vertex = 0; vertex < coarse.positions.size(); ++vertex)
        fine.positions.push_back(smoothed(coarse, vertex, rings.around(vertex), false));
    // No new vertex has the number 0. The last entry stands for the missing twins of border edges.
    std::vector<uint32_t> middles(rings.edges() + 1);
    const auto middle = [&](uint32_t from, uint32_t to) {
        const uint32_t edge = rings.edge(from, to);
        if (middles[edge] != 0) return middles[edge];
        const uint32_t twin = rings.edge(to, from);
        const Vec3 ends = coarse.positions[from] + coarse.positions[to];
        middles[edge] = middles[twin] = static_cast<uint32_t>(fine.positions.size());
        fine.positions.push_back(twin == rings.edges() ? ends / 2
                                                       : ends * (3.f / 8) + (coarse.positions[rings.opposite(edge)] +
                                                                             coarse.positions[rings.opposite(twin)]) /
                                                                                8);
        return middles[edge];
    };
    for (const auto& [a, b, c] : coarse.triangles) {
        const uint32_t ab = middle(a, b);
        const uint32_t bc = middle(b, c);
        const uint32_t ca = middle(c, a);
        fine.triangles.insert(fine.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    return fine;
}

}  // namespace

MeshData loop_subdivide(MeshData mesh, int levels) {
    constexpr size_t most_triangles = size_t{1} << 27;
    if (mesh.triangles.size() > most_triangles >> 2 * levels)
        throw InputError(fmt::format("{} levels would make more than {} triangles", levels, most_triangles));
    for (int level = 0; level < levels; ++level) mesh = split(mesh);
    const Rings rings(mesh);
    MeshData limit;
    limit.reserve_positions(mesh.positions.size());
    for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const Rings::Ring ring = rings.around(vertex);
        limit.positions.push_back(smoothed(mesh, vertex, ring, true));
        limit.normals.push_back(limit_normal(mesh, vertex, ring));
    }
    limit.triangles = std::move(mesh.triangles);
    return limit;
}

}  // namespace nacre
