#include "integrators/integrator.h"

#include "integrators/session.h"

namespace nacre {

std::unique_ptr<Session> Integrator::start(const Scene& scene, const RenderIdentity& /*identity*/) const {
    return std::make_unique<PlainSession>(*this, scene);
}

}  // namespace nacre
