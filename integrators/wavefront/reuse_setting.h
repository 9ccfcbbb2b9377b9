#pragma once

#include "core/scene/input_error.h"

namespace nacre::wavefront {

/// Gives the pixels in a group for an integrator's `reuse`, or throws an InputError.
inline uint32_t pixels_in_group_for(int reuse) {
    if (reuse != 1 && reuse != 4 && reuse != 16) throw InputError("'reuse' should be 1, 4 or 16");
    return reuse;
}

}  // namespace nacre::wavefront
