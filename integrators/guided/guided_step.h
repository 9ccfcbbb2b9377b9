#pragma once

#include "integrators/guided/record.h"
#include "integrators/path/path_tracer.h"

namespace nacre {

/// The step of a path tracer that follows a guide: where to scatter, which light to sample, and how many samples of
/// each to take (Rath et al. 2022; Meyer et al. 2024). Whatever the guide says, the estimate is unbiased. With an empty
/// guide it samples as `mis` does.
class GuidedStep final : public PathTracer {
public:
    /// A recorder serves one thread.
    GuidedStep(const Integrator::Settings& settings, const Scene& scene, const Guide& guide,
               Recorder* recorder = nullptr);

    void annotate(std::span<const Surface> surfaces, std::span<const Ray> rays,
                  std::span<uint16_t> notes) const override;
    bool step(PathVertex& vertex) const override;

private:
    class Visit;

    const Scene& scene_;
    const Guide& guide_;
    Recorder* recorder_;
    /// The source whose sampling is warped, if any.
    const Environment* sky_ = nullptr;
    uint32_t sky_source_ = ~0u;
};

}  // namespace nacre
