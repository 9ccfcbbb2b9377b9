#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/math/transform.h"

namespace nacre {

struct MeshAttribute {
    /// Starts with "vertex_" or "face_".
    std::string name;
    bool per_face = false;
    /// 1 or 3.
    int channels = 1;
    std::vector<float> values;
};

/// Stands for an attribute's name in the path loop.
inline size_t attribute_key(std::string_view name) { return std::hash<std::string_view>{}(name); }

using Triangle = std::array<uint32_t, 3>;

/// How the faces at a vertex are weighed for its normal. By angle is Thürmer and Wüthrich 1998.
enum class Smoothing { angle, area, none };

/// As in glTF: the bitangent, which points towards smaller v, is sign x (normal x direction).
struct VertexTangent {
    Vec3 direction;
    float sign = 1;
};

struct MeshData {
    std::vector<Vec3> positions;
    /// One for each position, or none.
    std::vector<Vec3> normals;
    /// One for each position, or none.
    std::vector<Vec2> uvs;
    std::vector<Triangle> triangles;
    std::vector<MeshAttribute> attributes;
    /// What each position lost as it was rounded to floats, or none. A mesh in a survey's coordinates needs this until
    /// a transform has brought it near the origin.
    std::vector<Vec3> remainders;
    /// One for each position, or none.
    std::vector<VertexTangent> tangents;

    /// Makes room, with the one spare position that Embree reads past the end, so that adding it copies nothing.
    void reserve_positions(size_t count) { positions.reserve(count + 1); }
    /// Appends a position with its remainder.
    void add_position(const Vec3d& exact);
    /// Leads from one vertex to another, with their remainders.
    Vec3 offset(uint32_t from, uint32_t to) const {
        return positions[to] - positions[from] + (remainders.empty() ? Vec3{} : remainders[to] - remainders[from]);
    }
    void transform(const Transform& by);
    void compute_normals(Smoothing smoothing);
    /// Drops the normals, joins vertices that are alike, and parts them again between faces that meet at more than
    /// this angle. Normals that are computed afterwards keep those edges sharp.
    void split_at_creases(float degrees);
    /// Turns each triangle over whose winding is at odds with its normals.
    void wind_by_normals();
    /// Makes each vertex a copy of its source. The triangles are the caller's to renumber.
    void renumber(const std::vector<uint32_t>& sources);
    /// The result has a copy of each of these vertices in turn, and no faces.
    MeshData vertices(const std::vector<uint32_t>& chosen) const;
    /// The result has these triangles, and only the vertices that they use.
    MeshData part(const std::vector<uint32_t>& chosen) const;
};

}  // namespace nacre
