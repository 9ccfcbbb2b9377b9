#pragma once

#include "integrators/wavefront/interior_table.h"
#include "integrators/wavefront/path_state.h"

namespace nacre::wavefront {

/// Takes a wave's paths through their media. Each either scatters on its way, or arrives dimmed at its ray's end.
class MediumStage {
public:
    /// What is drawn for a pack of paths before their rays are traced.
    struct Departure {
        PathPack paths;
        MediumPack medium;
        Sample4Pack u;
        Floats reach;
        /// A path in a packed medium scatters here, unless it hits something first.
        Floats distance;
    };

    MediumStage(const PackedScene& packed, const InteriorTable& interiors) : packed_(packed), interiors_(interiors) {}

    void start_wave(CameraBatch& batch);

    /// Fills in the rest of a departure whose paths are set. It shortens the rays whose length nothing needs to know.
    void depart(Departure& departure, const PackSampler& sampler, RayPack& rays) const;

    /// Returns the lanes that have scattered.
    Mask fly(const Departure& departure, const RayPack& rays, const HitPack& hits, Mask wanted);

    /// There is one for each path of the wave, as it gets to its ray's end.
    const Rows<SpectrumPack>& throughputs() const { return throughputs_; }

    /// Gives the points where paths have scattered, and then those that are only lit.
    std::array<const Rows<VertexPack>*, 2> vertices() const { return {&scattered_, &lit_}; }

private:
    struct FlightPack {
        Floats distance;
        Mask scatters;
        SpectrumPack weight;
    };

    void fly_alone(const Departure& departure, const Ray& ray, uint32_t lane, FlightPack& flights) const;
    VertexPack vertices_at(const Departure& departure, const RayPack& rays, Floats distance,
                           const SpectrumPack& weight) const;
    void share_light_samples(const Departure& departure, const RayPack& rays, Floats length, Mask wanted,
                             Floats distance, VertexPack& scattered);

    const PackedScene& packed_;
    const InteriorTable& interiors_;
    CameraBatch* batch_ = nullptr;
    Rows<SpectrumPack> throughputs_;
    Rows<VertexPack> scattered_;
    Rows<VertexPack> lit_;
};

}  // namespace nacre::wavefront
