// Open Image Denoise, where the build has it.
#pragma once

#include "core/texture/image.h"

namespace nacre {

/// Throws an InputError in a build without it.
void require_denoiser();

/// It takes as many threads as the calling thread's TBB arena has.
Picture denoise(const Picture& noisy, const Picture& albedo, const Picture& normals);

}  // namespace nacre
