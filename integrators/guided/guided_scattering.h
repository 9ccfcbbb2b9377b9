#pragma once

#include "integrators/guided/visit.h"

namespace nacre {

/// Scattered rays, each from a cell's lobes or from the BSDF.
class GuidedScattering {
public:
    GuidedScattering(const Scene& scene, Recorder* recorder) : scene_(scene), recorder_(recorder) {}

    /// Starts their paths. Sets `survives` for each of the `vertices` whose own path goes on.
    void sample(std::span<const Visit> visits, const Errands& errands, std::span<const PathVertex> vertices,
                std::span<bool> survives);

private:
    struct Draw {
        const Visit* visit;
        uint32_t repeat;
        Sample4 u;
        /// Its weight is f cos, once it is drawn.
        std::optional<BsdfSample> sample;
        /// Under the mixture of the two ways.
        float pdf;
    };

    static void weigh(Draw& draw);
    bool follow(const Draw& draw) const;

    const Scene& scene_;
    Recorder* recorder_;
    std::vector<Draw> draws_{Errands::capacity};
    std::array<Draw*, Errands::capacity> by_lobes_{};
    std::array<Draw*, Errands::capacity> by_bsdf_{};
};

}  // namespace nacre
