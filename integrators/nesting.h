#pragma once

#include <optional>
#include <vector>

#include "bsdf/bsdf.h"
#include "core/camera/camera.h"
#include "core/geometry/accelerator.h"
#include "integrators/interior.h"

namespace nacre {

/// Decides which medium and which index hold where. Where shapes with priorities overlap, the highest fills the space
/// and the others' surfaces are false hits (Schmidt and Budge 2002). Other shapes follow Mitsuba: each names the media
/// on its two sides, and keeps its own indices.
class Nesting {
public:
    /// What a shape encloses.
    struct Volume {
        std::optional<int> priority;
        /// 0 for a shape that does not refract.
        float index = 0;
        const Medium* interior = nullptr;
        const Medium* exterior = nullptr;
        /// Whether the exterior fills another shape of its group, and so moves with their instance.
        bool is_exterior_instanced = false;
        /// Whether a ray that leaves it is back in the medium that it came from, and not in the exterior.
        bool keeps_surroundings = false;
        /// This is the index by wavelength, of a dispersive shape that has a priority.
        const spectral::Curve* dispersion = nullptr;
    };

    /// Takes a volume for each shape, and finds those that hold the camera.
    Nesting(std::vector<Volume> volumes, float ambient_ior, const Accelerator& geometry, const Camera& camera);

    /// If not, every Interior stays the default and no hit is false.
    bool is_used() const { return has_priorities_ || has_media_; }

    bool has_priorities() const { return has_priorities_; }

    const Volume& volume(uint32_t shape) const { return volumes_[shape]; }

    /// Whether a ray's Interior may change as it crosses this shape.
    bool is_boundary(uint32_t shape) const {
        const Volume& volume = volumes_[shape];
        return volume.priority || volume.interior != nullptr || volume.exterior != nullptr;
    }

    /// The context of a hit in open space.
    BsdfContext open_context() const { return {.ambient_ior = ambient_ior_}; }

    /// Where a camera ray starts, which may differ across the lens and the near clipping plane.
    Interior at_camera(const Ray& ray) const;

    /// At any other point, such as the start of a light's ray: what a straight line from the camera would arrive in.
    Interior at(const Vec3& point, float time) const;

    /// The indices at a surface that a ray along `direction` has found. Empty for a false hit, which the ray crosses
    /// as if it were not there.
    std::optional<BsdfContext> meet(const Interior& interior, const Surface& surface, const Vec3& direction,
                                    const Bsdf& bsdf) const;

    /// The interior of a ray that came to the surface along `arriving` and goes on along `leaving`.
    Interior beyond(Interior interior, const Surface& surface, const Vec3& arriving, const Vec3& leaving) const;

private:
    /// Of equal priorities, the later shape's is the higher.
    std::pair<int, uint32_t> rank(uint32_t shape) const { return {*volumes_[shape].priority, shape}; }
    std::optional<Interior::Member> winner(const Interior& interior) const;
    Interior::Filling filling(const Interior& interior) const;
    Interior::Member member_at(const Surface& surface) const;
    void cross_keeping_surroundings(Interior& interior, const Surface& surface, const Vec3& arriving,
                                    const Vec3& leaving) const;

    /// Calls `visit` with each surface along the ray whose shape has a priority or a medium.
    template <class Visit>
    void for_each_boundary(Ray ray, Visit visit) const;
    Interior enclosing(const Vec3& point, const Vec3& direction) const;

    std::vector<Volume> volumes_;
    float ambient_ior_;
    const Accelerator& geometry_;
    bool has_priorities_ = false;
    bool has_media_ = false;
    /// Where the camera's central ray starts.
    Vec3 reference_;
    Interior at_reference_;
};

}  // namespace nacre
