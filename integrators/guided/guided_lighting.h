#pragma once

#include "integrators/guided/visit.h"

namespace nacre {

/// Light samples, from the groups of lamps and the parts of the sky that a cell has learned to favour.
class GuidedLighting {
public:
    GuidedLighting(const Scene& scene, Recorder* recorder);

    /// Queues their shadow rays.
    void sample(std::span<const Visit> visits, const Errands& errands);

    /// With which one sample at the last vertex, which lay in `last`, finds this emitter.
    float pdf(const Cell* last, const PathVertex& vertex, const EmitterHit& emitter) const;

private:
    struct Draw {
        const Visit* visit;
        LightSet::Choice choice;
        Vec2 numbers;
        /// Of all the visit's samples together, but for the light's own density.
        float density;
        uint32_t slot;
        std::optional<LightSample> sample;
        BsdfValue reflected;
    };

    void choose(const Visit& visit, const Sample4& u, Draw& draw) const;

    const Scene& scene_;
    Recorder* recorder_;
    /// The source whose sampling is warped, if any.
    const Environment* sky_ = nullptr;
    uint32_t sky_source_ = ~0u;
    std::vector<Draw> draws_{Errands::capacity};
    std::array<Draw*, Errands::capacity> lit_{};
};

}  // namespace nacre
