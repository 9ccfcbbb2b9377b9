#pragma once

#include "core/geometry/accelerator.h"
#include "core/geometry/embree.h"

namespace nacre::embree {

class CoincidentShapes;

/// What Embree's callbacks get to know about a shape.
struct ShapeData {
    const Shape* shape;
    Visibility visibility;
    bool is_crossable;
    /// It is null unless another shape hides some of this one.
    const CoincidentShapes* coincident = nullptr;
    bool culls_back_faces = false;

    bool may_be_unseen() const { return !visibility.is_complete() || coincident != nullptr || culls_back_faces; }
};

/// Adds a shape under this id. Embree shares a mesh's buffers, and keeps a pointer to `data`.
void attach_shape(RTCDevice device, RTCScene scene, ShapeData& data, uint32_t id);
/// Must follow a change to `data`, and be followed by a commit of the scene.
void update_filters(RTCScene scene, const ShapeData& data, uint32_t id);
void attach_instance(RTCDevice device, RTCScene scene, RTCScene group, const Placement& placement, uint32_t id);

}  // namespace nacre::embree
