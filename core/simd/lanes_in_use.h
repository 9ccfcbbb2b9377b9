#pragma once

#include <cstdint>

namespace nacre {

/// Gives the pack size of the shading code that was loaded, which in a portable build is not that of its callers.
uint32_t lanes_in_use();

}  // namespace nacre
