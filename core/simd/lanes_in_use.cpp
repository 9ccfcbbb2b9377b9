#include "core/simd/lanes_in_use.h"

#include "core/simd/pack.h"

namespace nacre {

uint32_t lanes_in_use() { return pack_size; }

}  // namespace nacre
