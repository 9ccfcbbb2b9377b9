#pragma once

#include "core/geometry/accelerator.h"
#include "core/geometry/embree.h"

namespace nacre::embree {

/// What Embree's callbacks get to know about a shape.
struct ShapeData {
    const Shape* shape;
    Visibility visibility;
    bool is_crossable;
};

/// Adds a shape under this id. Embree shares a mesh's buffers, and keeps a pointer to `data`.
void attach_shape(RTCDevice device, RTCScene scene, ShapeData& data, uint32_t id);
void attach_instance(RTCDevice device, RTCScene scene, RTCScene group, const Placement& placement, uint32_t id);

}  // namespace nacre::embree
