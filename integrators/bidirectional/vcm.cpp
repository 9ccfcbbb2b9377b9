// Vertex connection and merging (Georgiev, Křivánek, Davidovič and Slusallek 2012).
#include "core/scene/registration.h"
#include "integrators/bidirectional/connecting_worker.h"

namespace nacre {
namespace {

using namespace bidirectional;

/// Its photons blur only what no other strategy finds, so their radius may shrink more slowly than in sppm.
struct VcmSettings : PhotonSettings {
    VcmSettings() { alpha = 0.85f; }
};

class VcmSession final : public PhotonSession {
public:
    VcmSession(const Scene& lit, const PhotonSettings& rules, const RenderIdentity& identity)
        : PhotonSession(lit, rules, identity, true) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override {
        return make_connecting_worker(scene, settings, Strategies::all, this);
    }
    bool splats() const override { return true; }
};

class Vcm final : public Integrator {
public:
    explicit Vcm(const PhotonSettings& vcm) : Integrator(vcm), vcm_(vcm) {}

    Facts facts() const override {
        return {.biased_by = "vertex merging",
                .needs_session = true,
                .takes_any_medium = true,
                .takes_wavelengths = true,
                .keeps_light_layers = true};
    }
    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<VcmSession>(scene, vcm_, identity);
    }
    void require_support(const Scene& scene) const override { require_physical(scene, "vcm"); }
    std::string warning(const Scene& scene) const override { return warning_of_connections(scene); }

private:
    PhotonSettings vcm_;
};

const Registration<Vcm, VcmSettings> registration(
    "vcm", "bdpt and photon mapping together; finds every kind of caustic; biased, but less with each sample");

}  // namespace
}  // namespace nacre
