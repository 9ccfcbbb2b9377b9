#pragma once

#include "integrators/integrator.h"

namespace nacre::compositing {

/// Finds how much of each camera ray is stopped, and by what. It follows the very rays that the integrator is given, so
/// an edge in alpha or in a matte lies exactly where the picture has it.
class CoverageTracer {
public:
    struct Cover {
        uint32_t shape;
        /// This counts among the geometry's placements, and is Hit::none outside any.
        uint32_t placement;
        float share;
    };

    explicit CoverageTracer(const Scene& scene) : scene_(scene) {}

    void trace(CameraBatch& batch);

    /// A medium counts here, although it is in no matte.
    float alpha(size_t slot) const { return alphas_[slot]; }
    std::span<const Cover> covers(size_t slot) const {
        return std::span(covers_).subspan(starts_[slot], starts_[slot + 1] - starts_[slot]);
    }

private:
    /// Lists the covers from the ray's first hit on, and returns the share that leaves the scene.
    float follow(CameraBatch& batch, size_t slot);

    const Scene& scene_;
    Arena arena_;
    std::vector<Hit> hits_;
    std::vector<float> alphas_;
    std::vector<Cover> covers_;
    std::vector<size_t> starts_;
};

}  // namespace nacre::compositing
