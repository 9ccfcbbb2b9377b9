#pragma once

#include "core/geometry/motion.h"
#include "core/geometry/shape.h"

namespace nacre {

/// Where a group of shapes stands in the world, at rest or in motion.
class Placement {
public:
    /// `motion` acts after `to_world`, and may be null.
    Placement(uint32_t group, const Transform& to_world, const Motion* motion);

    uint32_t group() const { return group_; }
    /// One for a placement at rest.
    std::span<const Affine<float>> steps() const {
        return motion_ ? std::span(motion_->steps()) : std::span(&to_world_, 1);
    }

    bool moves() const { return motion_.has_value(); }
    /// This and its inverse hold for a placement at rest.
    const Affine<float>& to_world() const { return to_world_; }
    const Affine<float>& to_local() const { return to_local_; }

    Affine<float> to_local_at(float time) const { return motion_ ? motion_->at(time).inverse() : to_local_; }

    /// Fills in a hit on one of the group's shapes, for a ray in world space.
    void describe(const Shape& shape, const Ray& ray, const Hit& hit, Detail detail, Surface& surface) const;

private:
    uint32_t group_;
    Affine<float> to_world_;
    Affine<float> to_local_;
    std::optional<Motion> motion_;
};

}  // namespace nacre
