#pragma once

#include <array>
#include <vector>

#include "core/geometry/shape.h"

namespace nacre {

/// Round tubes along curves, as for hair. Each segment is a part. Rays see only their outsides.
class Curves : public Shape {
public:
    enum class Basis : uint8_t { linear, bspline, bezier };

    /// It has Embree's layout.
    struct ControlPoint {
        Vec3 position;
        float radius = 0;
    };
    using Strand = std::vector<ControlPoint>;

    /// `to_world` moves the points, and leaves the radii. Without tangents, a BSDF's frame follows from the normal
    /// alone.
    Curves(const Settings& settings, Basis basis, const std::vector<Strand>& strands, bool has_tangents = true);

    Basis basis() const { return basis_; }
    bool has_tangents() const { return has_tangents_; }
    const std::vector<ControlPoint>& points() const { return points_; }
    /// Gives each segment's first control point.
    const std::vector<uint32_t>& segments() const { return segments_; }

    /// As in Mitsuba, u runs round the tube, and v along all segments in turn.
    void describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const override;
    uint32_t part_count() const override { return static_cast<uint32_t>(segments_.size()); }
    uint32_t part_of(const Surface& surface) const override { return surface.primitive; }
    /// It is an estimate, and so curves cannot be lamps.
    float area(uint32_t part) const override;
    Bounds bounds(uint32_t part) const override;
    float sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const override;

private:
    struct Section {
        ControlPoint value;
        ControlPoint derivative;
    };

    size_t points_per_segment() const { return basis_ == Basis::linear ? 2 : 4; }
    Section section(uint32_t segment, float t) const;
    /// `outwards` leads from the curve towards the point.
    void locate(uint32_t segment, float t, const Vec3& outwards, Surface& surface) const;

    Basis basis_;
    bool has_tangents_;
    std::vector<ControlPoint> points_;
    std::vector<uint32_t> segments_;
};

}  // namespace nacre
