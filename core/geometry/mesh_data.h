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

struct MeshData {
    std::vector<Vec3> positions;
    /// One for each position, or none.
    std::vector<Vec3> normals;
    /// One for each position, or none.
    std::vector<Vec2> uvs;
    std::vector<Triangle> triangles;
    std::vector<MeshAttribute> attributes;

    /// Makes room, with the one spare position that Embree reads past the end, so that adding it copies nothing.
    void reserve_positions(size_t count) { positions.reserve(count + 1); }
    void transform(const Transform& by);
    void compute_normals(Smoothing smoothing);
    /// These triangles, with only the vertices that they use and no attributes.
    MeshData part(const std::vector<uint32_t>& chosen) const;
};

}  // namespace nacre
