#include "core/scene/registration.h"
#include "integrators/bidirectional/connecting_worker.h"

namespace nacre {
namespace {

using bidirectional::Strategies;

class SplattingSession final : public PlainSession {
public:
    using PlainSession::PlainSession;

    bool splats() const override { return true; }
};

class Bdpt final : public Integrator {
public:
    struct Settings : Integrator::Settings {
        Strategies strategies = Strategies::all;

        void declare(Parameters& parameters) {
            parameters.choice(strategies, "strategies", "light keeps only light tracing, as Mitsuba's ptracer does",
                              {"all", "light"});
            Integrator::Settings::declare(parameters);
        }
    };

    explicit Bdpt(const Settings& bdpt) : Integrator(bdpt), strategies_(bdpt.strategies) {}

    std::unique_ptr<Worker> make_worker(const Scene& scene) const override {
        return bidirectional::make_connecting_worker(scene, settings(), strategies_);
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& /*identity*/) const override {
        return std::make_unique<SplattingSession>(*this, scene);
    }

    Facts facts() const override {
        return {.takes_any_medium = true, .takes_wavelengths = true, .keeps_light_layers = true};
    }

    void require_support(const Scene& scene) const override {
        require_physical(scene, "bdpt");
        for (const auto& [medium, node] : scene.media()) {
            if (strategies_ == Strategies::light && medium->emits())
                throw InputError(node->where,
                                 "light tracing alone starts no paths in " + node->label() + ", which glows");
        }
        if (strategies_ == Strategies::light && !scene.camera().can_be_connected())
            throw InputError("light tracing alone cannot reach this kind of sensor");
        if (strategies_ == Strategies::light && scene.camera().culls())
            throw InputError("light tracing alone cannot skip back faces, as the sensor's cull_distance asks");
    }

    std::string warning(const Scene& scene) const override {
        if (strategies_ == Strategies::light && scene.has_mirrors())
            return "light tracing alone shows nothing in mirrors or through glass";
        return bidirectional::warning_of_connections(scene);
    }

private:
    Strategies strategies_;
};

const Registration<Bdpt> registration("bdpt",
                                      "bidirectional path tracing; finds caustics that the camera sees directly");

}  // namespace

}  // namespace nacre
