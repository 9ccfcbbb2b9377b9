#pragma once

#include <optional>

#include "core/colour/spectrum.h"
#include "core/geometry/surface.h"
#include "core/math/bounds.h"
#include "core/scene/parameters.h"
#include "core/scene/scene_object.h"

namespace nacre {
namespace generic {

/// Turns a density per unit area into one per unit solid angle, as seen from `span` away.
template <class Real>
Real per_solid_angle(Real per_area, const Vector3<Real>& span, const Vector3<Real>& normal) {
    const Real squared = length_squared(span);
    const Real projected = abs(dot(span, normal));
    return select(projected > 0, per_area * squared * (sqrt(squared) / projected), 0);
}

}  // namespace generic

/// A surface in space: a TriangleMesh, a Quadric or Curves. As a light it is sampled in parts, such as a mesh's
/// triangles.
class Shape : public SceneObject {
public:
    static constexpr std::string_view kind = "shape";

    struct Settings {
        Transform to_world;
        bool flip_normals = false;
        bool visible_to_camera = true;
        bool visible_to_bounces = true;
        bool casts_shadows = true;
        int priority = 0;
        bool has_priority = false;
        Nodes bsdf;
        Nodes emitter;
        Nodes media;
        Nodes keyframes;
        bool cull_back_faces = false;

        void declare(Parameters& parameters);
        /// As in Mitsuba, a mirroring transform turns a sphere inside out, while rectangles and cubes keep their front
        /// although their winding is reversed. Both take one more flip.
        Settings flipped_if_mirrored() const {
            Settings flipped = *this;
            flipped.flip_normals = flip_normals != to_world.mirrors();
            return flipped;
        }
    };

    explicit Shape(const Settings& settings) : settings_(settings) {}

    const Settings& settings() const { return settings_; }
    Visibility visibility() const;

    /// Fills in the geometry of a hit. The ray is in the shape's space, where its direction may have any length.
    virtual void describe(const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const = 0;
    /// A value stored with the shape, by its `attribute_key`.
    virtual Spectrum attribute(size_t /*key*/, const Surface& /*surface*/) const { return 0; }

    virtual uint32_t part_count() const { return 1; }
    virtual uint32_t part_of(const Surface& /*surface*/) const { return 0; }
    virtual float area(uint32_t part) const = 0;
    virtual Bounds bounds(uint32_t part) const = 0;
    /// Holds every shading normal of the part.
    virtual Cone normals(uint32_t /*part*/) const { return {}; }

    /// Picks a point of the part, and returns its density per unit area.
    virtual float sample_area(uint32_t part, Vec2 u, Detail detail, Surface& surface) const = 0;
    virtual float area_pdf(const Surface& surface) const { return 1 / area(part_of(surface)); }

    /// Picks a point of the part to light `from`, and returns its density per unit solid angle there, or 0 on failure.
    virtual float sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const;
    virtual float pdf_from(const Vec3& from, const Surface& surface) const;
    /// Whether those two leave out what the shape hides of itself. A lamp that shines through itself then takes Shape's
    /// own, which cover the whole area.
    virtual bool samples_near_side() const { return false; }

    /// From here on, the time that `looks_small` saves outweighs the noise that it adds.
    static constexpr float radii_to_look_small = 2;

protected:
    static float per_solid_angle(float per_area, const Vec3& from, const Surface& surface) {
        return generic::per_solid_angle(per_area, surface.position - from, surface.normal);
    }

    /// Whether a flat part is so distant that sampling its area is as good as sampling its solid angle, which costs
    /// more.
    static bool looks_small(const Vec3& from, const Vec3& centre, float radius_squared) {
        return length_squared(from - centre) > sqr(radii_to_look_small) * radius_squared;
    }

private:
    Settings settings_;
};

}  // namespace nacre
