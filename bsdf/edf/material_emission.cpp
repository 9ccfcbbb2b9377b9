#include "bsdf/edf/material_emission.h"

#include <bit>

#include "core/sampling/warp.h"

namespace nacre {

MaterialEmission::MaterialEmission(const Material& material, const SurfaceEmission* on_top, float ambient_ior)
    : material_(material),
      on_top_(on_top),
      ambient_ior_(ambient_ior),
      mean_(on_top != nullptr ? on_top->mean_radiance() : 0) {
    constexpr int count = 512;
    Rng rng(0);
    const BsdfContext context{.rng = &rng, .ambient_ior = ambient_ior};
    for (int i = 0; i < count; ++i) {
        const Vec3 wo = sample_cosine_hemisphere(rng.uniform_2d());
        mean_ += material.typical().emitted(wo, context) / count;
        mean_ += material.typical().emitted(-wo, context) / count;
    }
    // Those walks may all have missed a faint glow, which must still get its samples.
    mean_ = max(mean_, 1e-6f);
}

Spectrum MaterialEmission::radiance(const Surface& surface, const Vec3& direction) const {
    uint64_t seed = 0;
    for (const Vec3& v : {surface.position, direction}) {
        for (const float number : {v.x, v.y, v.z}) seed = Rng(seed ^ std::bit_cast<uint32_t>(number)).bits();
    }
    Rng rng(seed);
    thread_local Arena arena;
    arena.reset();
    const Vec3 wo = material_.frame(surface).to_local(direction);
    const auto glow = [&](const Surface& at) {
        return material_.at(at, arena).emitted(wo, {.rng = &rng, .ambient_ior = ambient_ior_});
    };
    return (material_.disperses() ? spectral::for_each_hero(surface, glow) : glow(surface)) +
           (on_top_ != nullptr ? on_top_->radiance_of_path(surface, direction) : 0);
}

}  // namespace nacre
