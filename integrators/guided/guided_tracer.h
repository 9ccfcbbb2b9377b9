#pragma once

#include "integrators/guided/record.h"
#include "integrators/integrator.h"

namespace nacre {

class PackedScene;

/// Makes path tracers that follow a guide: where to scatter, which light to sample, and how many samples of each to
/// take. Whatever the guide says, the estimate is unbiased.
class GuidedTracers {
public:
    class Tracer : public Integrator::Worker {
    public:
        void trace(CameraBatch& batch) final { trace_into(batch, nullptr); }
        /// With a recorder, the batch's radiance must be the recorder's.
        virtual void trace_into(CameraBatch& batch, Recorder* recorder) = 0;
    };

    GuidedTracers(const Scene& scene, const Integrator::Settings& settings);
    ~GuidedTracers();

    /// The guide may change between batches.
    std::unique_ptr<Tracer> make(const Guide& guide) const;

private:
    std::unique_ptr<PackedScene> scene_;
};

}  // namespace nacre
