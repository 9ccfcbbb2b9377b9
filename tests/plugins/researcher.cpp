// Plugins that read a table, and an integrator that draws its own random numbers.
#include <fstream>

#include "bsdf/registration.h"
#include "integrators/path/path_vertex.h"

using namespace nacre;

namespace {

/// A matte surface whose albedo is the number in a file.
template <bool UsesAssets>
class FromTable final : public Brdf {
public:
    struct Settings {
        std::string_view filename;
        float albedo = 0;

        void declare(Parameters& parameters) { parameters.add(filename, "filename", "holds the albedo").required(); }

        void prepare(const Preparation& preparation) {
            if (UsesAssets) albedo = std::stof(preparation.builder().assets().bytes(filename));
            if (!UsesAssets) std::ifstream(std::string(filename)) >> albedo;
        }
    };

    explicit FromTable(const Settings& settings) : Brdf(Lobe::diffuse_reflection), albedo_(settings.albedo) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return albedo_ * inv_pi; }

private:
    float albedo_;
};

/// Counts each emitter twice, half of the time, and goes on by the BSDF alone.
class Gambler final : public PathTracer {
public:
    using PathTracer::PathTracer;

    bool step(PathVertex& vertex) const override {
        const float stake = vertex.rng().uniform() < 0.5f ? 2 : 0;
        vertex.for_each_emitter([&](const EmitterHit& emitter) { vertex.add(emitter.radiance * stake); });
        return vertex.find_bsdf() && vertex.scatter() && vertex.survive_roulette();
    }
};

const BsdfRegistration<FromTable<true>> known_table("known_table", "reads through Assets");
const BsdfRegistration<FromTable<false>> hidden_table("hidden_table", "reads by itself");
const Registration<Gambler> gambler("gambler", "draws its own random numbers");

}  // namespace
