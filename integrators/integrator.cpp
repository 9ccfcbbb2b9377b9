#include "integrators/integrator.h"

#include "integrators/session.h"

namespace nacre {
namespace {

class Unshared final : public Session {
public:
    Unshared(const Integrator& integrator, const Scene& scene) : integrator_(integrator), scene_(scene) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return integrator_.make_worker(scene_); }

private:
    const Integrator& integrator_;
    const Scene& scene_;
};

}  // namespace

std::unique_ptr<Session> Integrator::start(const Scene& scene, const RenderIdentity& /*identity*/) const {
    return std::make_unique<Unshared>(*this, scene);
}

}  // namespace nacre
