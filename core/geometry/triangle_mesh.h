#pragma once

#include "core/geometry/mesh_data.h"
#include "core/geometry/shape.h"

namespace nacre {

/// Triangles, moved to world space as they are loaded. Each is a part of its own.
class TriangleMesh : public Shape {
public:
    struct Shading {
        /// Discards the normals, and computes none.
        bool flat = false;
        /// See normal_repair.h.
        bool repair = false;
        Smoothing smoothing = Smoothing::angle;
        bool keep_front = false;
        float crease_angle = 0;
        bool has_crease_angle = false;
        bool wind_by_normals = false;

        void declare(Parameters& parameters);
    };

    TriangleMesh(const Settings& settings, MeshData data, Shading shading);

    /// Its positions end with a spare one that no triangle uses.
    const MeshData& data() const { return data_; }
    /// -1 where the normals are flipped.
    float side() const { return side_; }
    bool repairs_normals() const { return repair_; }

    void describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const override;
    Spectrum attribute(size_t key, const Surface& surface) const override;

    uint32_t part_count() const override { return static_cast<uint32_t>(data_.triangles.size()); }
    uint32_t part_of(const Surface& surface) const override { return surface.primitive; }
    float area(uint32_t part) const override;
    Bounds bounds(uint32_t part) const override;
    Cone normals(uint32_t part) const override;
    float sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const override;
    float sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const override;
    float pdf_from(const Vec3& from, const Surface& surface) const override;

protected:
    void locate(uint32_t primitive, Vec2 barycentric, Detail detail, Surface& surface) const;

    std::array<Vec3, 3> corners(uint32_t primitive) const {
        const Triangle& triangle = data_.triangles[primitive];
        return {data_.positions[triangle[0]], data_.positions[triangle[1]], data_.positions[triangle[2]]};
    }

private:
    bool triangle_looks_small(uint32_t primitive, const Vec3& from) const;

    MeshData data_;
    std::vector<size_t> attribute_keys_;
    float side_;
    bool repair_;
};

}  // namespace nacre
