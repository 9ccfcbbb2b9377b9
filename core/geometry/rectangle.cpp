#include "core/geometry/outline.h"
#include "core/geometry/spherical_rectangle.h"
#include "core/geometry/square.h"
#include "core/math/frame.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

MeshData unit_square() {
    MeshData mesh;
    add_square(mesh, {}, {1, 0, 0}, {0, 1, 0});
    return mesh;
}

/// Traced as two triangles. As a light it is one part, unless a shear has made it a parallelogram.
class Rectangle final : public PlainMesh {
public:
    explicit Rectangle(const Settings& settings)
        : PlainMesh(settings.flipped_if_mirrored(), unit_square(), {.flat = true}) {
        const std::vector<Vec3>& corners = data().positions;
        const Vec3 along_u = corners[1] - corners[0];
        const Vec3 along_v = corners[2] - corners[0];
        corner_ = corners[0];
        centre_ = corner_ + (along_u + along_v) / 2;
        size_ = {length(along_u), length(along_v)};
        is_whole_ = std::abs(dot(along_u, along_v)) < 1e-4f * size_.x * size_.y;
        if (is_whole_) frame_ = Frame::along(normalize(cross(along_u, along_v)), along_u);
    }

    uint32_t part_count() const override { return is_whole_ ? 1 : 2; }
    uint32_t part_of(const Surface& surface) const override { return is_whole_ ? 0 : surface.primitive; }
    float area(uint32_t part) const override { return is_whole_ ? size_.x * size_.y : TriangleMesh::area(part); }

    Bounds bounds(uint32_t part) const override {
        Bounds box = TriangleMesh::bounds(part);
        if (is_whole_) box.extend(data().positions[3]);
        return box;
    }

    float sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const override {
        if (!is_whole_) return TriangleMesh::sample_area(part, u, detail, surface);
        locate_by_uv(u, detail, surface);
        return 1 / area(part);
    }

    float sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const override {
        if (!is_whole_) return TriangleMesh::sample_from(part, from, u, detail, surface);
        const auto view = view_from(from);
        locate_by_uv(view ? view->sample(u) : u, detail, surface);
        return view ? view->pdf() : per_solid_angle(1 / area(part), from, surface);
    }

    float pdf_from(const Vec3& from, const Surface& surface) const override {
        if (!is_whole_) return TriangleMesh::pdf_from(from, surface);
        const auto view = view_from(from);
        return view ? view->pdf() : per_solid_angle(1 / area(0), from, surface);
    }

    std::optional<Outline> outline(uint32_t part) const override {
        if (!is_whole_) return PlainMesh::outline(part);
        return Outline{Outline::Kind::rectangle, corner_, data().positions[1] - corner_, data().positions[2] - corner_,
                       radius_squared()};
    }

private:
    float radius_squared() const { return (sqr(size_.x) + sqr(size_.y)) / 4; }

    void locate_by_uv(Vec2 uv, Detail detail, Surface& surface) const {
        const uint32_t triangle = uv.x + uv.y > 1 ? 1 : 0;
        const auto far = static_cast<float>(triangle);
        locate(triangle, {std::abs(far - uv.x), std::abs(far - uv.y)}, detail, surface);
    }

    /// Empty where the area is sampled instead.
    std::optional<SphericalRectangle> view_from(const Vec3& from) const {
        if (looks_small(from, centre_, radius_squared())) return std::nullopt;
        const auto [x, y, height] = frame_.to_local(corner_ - from);
        if (std::abs(height) < 1e-5f * (size_.x + size_.y)) return std::nullopt;
        const SphericalRectangle view({x, y}, Vec2{x, y} + size_, std::abs(height));
        return view.can_be_sampled() ? std::optional(view) : std::nullopt;
    }

    Vec3 corner_;
    Vec3 centre_;
    Vec2 size_;
    Frame frame_;
    bool is_whole_;
};

const Registration<Rectangle> registration("rectangle", "from -1 to 1 in x and y, facing +z");

}  // namespace
}  // namespace nacre
