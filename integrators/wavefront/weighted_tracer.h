#pragma once

#include "core/simd/pack.h"
#include "integrators/path/path_tracer.h"

namespace nacre::wavefront {

class PackedScene;

/// A path tracer that samples the lights and the BSDF at each vertex, and runs on the wavefront. A subclass says how
/// the two strategies are weighed. The light's density counts all of a vertex's light samples.
class WeightedTracer : public PathTracer {
public:
    explicit WeightedTracer(const Settings& settings, uint32_t pixels_in_group = 1)
        : PathTracer(settings), pixels_in_group_(pixels_in_group) {}

    uint32_t pixels_in_group() const { return pixels_in_group_; }

    /// The BSDF's density is 0 for a light that no scattered ray can hit.
    virtual Floats light_sample_weight(Floats light_pdf, Floats bsdf_pdf) const = 0;
    virtual Floats bsdf_sample_weight(Floats bsdf_pdf, Floats light_pdf) const = 0;

    Facts facts() const final {
        return {.needs_session = pixels_in_group_ > 1,
                .takes_any_medium = true,
                .takes_wavelengths = true,
                .keeps_light_layers = true};
    }
    std::unique_ptr<Worker> make_worker(const Scene& scene) const final;
    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const final;

    /// The tables must have been made for these rules.
    std::unique_ptr<Worker> make_worker(const std::shared_ptr<const PackedScene>& packed) const;

    /// Only a program that runs this integrator in a Wave of its own comes here.
    bool step(PathVertex& vertex) const final;

private:
    uint32_t pixels_in_group_;
};

}  // namespace nacre::wavefront
