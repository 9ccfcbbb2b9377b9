#include "integrators/integrator.h"

#include "integrators/session.h"

namespace nacre {

std::unique_ptr<Integrator::Worker> Integrator::make_worker(const Scene& /*scene*/) const {
    throw InputError("this integrator cannot trace a pixel alone, since its samples share what a session prepares");
}

std::unique_ptr<Session> Integrator::start(const Scene& scene, const RenderIdentity& /*identity*/) const {
    return std::make_unique<PlainSession>(*this, scene);
}

}  // namespace nacre
