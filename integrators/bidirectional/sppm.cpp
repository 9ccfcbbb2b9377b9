// Stochastic progressive photon mapping (Hachisuka and Jensen 2009).
#include <utility>

#include "core/sampling/power_heuristic.h"
#include "core/scene/registration.h"
#include "integrators/bidirectional/photon_session.h"

namespace nacre {
namespace {

using bidirectional::PhotonSession;
using bidirectional::PhotonSettings;

/// Follows camera paths through mirrors, glass and sharp lobes. Lights are sampled at each vertex, and the photons give
/// the indirect light at the first broad lobe.
class Gatherer final : public Integrator::Worker {
public:
    explicit Gatherer(const PhotonSession& photons)
        : scene_(photons.scene), photons_(photons), tracer_(scene_, photons.settings) {}

    void trace(CameraBatch& batch) override {
        for (uint32_t slot = 0; slot < batch.ids.size() && tracer_.settings.max_depth != 0; ++slot)
            batch.radiance[slot] = radiance(batch, slot);
        batch.rays_traced += std::exchange(tracer_.rays, 0);
    }

private:
    Spectrum radiance(const CameraBatch& batch, uint32_t slot) {
        tracer_.start_sample(batch.ids[slot], batch.rays[slot].time, batch.wavelengths_of(slot));
        Walk walk = Walk::from_camera(tracer_, batch.rays[slot], slot, batch.log);
        const WalkVertex& at = walk.vertex();
        Spectrum sum;
        float scatter_pdf = 0;
        const auto count = [&](const EmitterHit& emitter) {
            const float share = scatter_pdf > 0
                                    ? power_heuristic(scatter_pdf, scene_.light_pdf(walk.from(), emitter, tracer_.time))
                                    : 1;
            sum += at.throughput * emitter.radiance * share;
        };
        // Once the photons have given a lobe's indirect light, its ray only looks for an emitter.
        bool only_looks = false;
        for (uint32_t set = CameraBatch::first_free_set; walk.advance(count); set += 2) {
            const Scattering bsdf = at.seen_from(at.back, Transport::radiance);
            const bool is_lit = !only_looks && at.is_smooth() && at.segments < tracer_.settings.most_segments();
            const bool gathers = is_lit && is_broad(bsdf);
            if (is_lit) sum += at.throughput * direct_light(at, bsdf, batch.sampler.draw_one(batch.ids[slot], set + 1));
            if (gathers) sum += at.throughput * gather(at, bsdf);

            const auto step = walk.scatter(batch.sampler.draw_one(batch.ids[slot], set));
            if (!step || (only_looks && !step->crossed)) break;
            if (step->crossed) continue;
            scatter_pdf = step->sample.is_delta() ? 0 : step->sample.pdf;
            only_looks = gathers && !step->sample.is_delta();
        }
        return walk.is_broken() ? std::numeric_limits<float>::quiet_NaN() : sum;
    }

    /// Few photons fall within a sharp lobe. Either answer is right, so a sample of its own may decide.
    bool is_broad(const Scattering& bsdf) {
        if (has(bsdf.lobes(), Lobe::diffuse_reflection | Lobe::diffuse_transmission)) return true;
        constexpr float sharp_pdf = 3;
        const auto sample = bsdf.sample({tracer_.rng.uniform_2d(), tracer_.rng.uniform()});
        return !sample || sample->is_delta() || sample->pdf < sharp_pdf;
    }

    Spectrum direct_light(const WalkVertex& at, const Scattering& bsdf, const Sample4& u) {
        if (scene_.lights().is_dark()) return 0;
        const LightSet::Choice choice = scene_.lights().choose(at.surface, u.third, u.fourth);
        const auto sample = choice.sample(at.surface.position, u.pair, tracer_.time, tracer_.wavelengths);
        if (!sample) return 0;
        const auto [f, pdf] = bsdf.evaluate(sample->direction);
        if (f.is_black()) return 0;
        const float density = choice.probability * sample->pdf;
        return f * sample->radiance * (power_heuristic(density, choice.light->is_delta() ? 0 : pdf) / density) *
               tracer_.visibility(at, *sample);
    }

    Spectrum gather(const WalkVertex& at, const Scattering& bsdf) const {
        Spectrum sum;
        photons_.for_each_arriving(at, [&](const Photon& photon, float density) {
            sum += bsdf.evaluate(photon.back).f * photon.flux * density;
        });
        return sum;
    }

    const Scene& scene_;
    const PhotonSession& photons_;
    Tracer tracer_;
};

class SppmSession final : public PhotonSession {
public:
    SppmSession(const Scene& lit, const PhotonSettings& rules, const RenderIdentity& identity)
        : PhotonSession(lit, rules, identity, false) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return std::make_unique<Gatherer>(*this); }
};

class Sppm final : public Integrator {
public:
    explicit Sppm(const PhotonSettings& sppm) : Integrator(sppm), sppm_(sppm) {}

    Facts facts() const override {
        return {.biased_by = "photon mapping", .needs_session = true, .takes_wavelengths = true};
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<SppmSession>(scene, sppm_, identity);
    }

    void require_support(const Scene& scene) const override { require_physical(scene, "sppm"); }
    std::string warning(const Scene& scene) const override { return scene.lighting_warning(); }

private:
    PhotonSettings sppm_;
};

const Registration<Sppm, PhotonSettings> registration(
    "sppm",
    "progressive photon mapping; finds caustics in mirrors and under glass too; biased, but less with each sample");

}  // namespace

}  // namespace nacre
